#pragma once

#include "data/sources/corrections.h"
#include "data/sources/segmentation_json.h"

namespace crnn::data {

/// Cuts the lines of a Segmentation from its scan. A sample's key is its line's ID.
Sample sample_of(const Segmentation& page, const Segmentation::Line& line);

/// A cut line's ID on its page, and what else its image knows of it. For an image that has only a
/// box, that is its outline.
CutShape cut_shape_of(const Sample& sample);

/// Replaces the samples of each page whose lines were changed in a review. `folders` are those that
/// were listed.
void apply_segmentations(Listing& listing, const Corrections& corrections,
                         std::span<const FolderIndex> folders);

/// Gives a loaded page its reviewed lines. False if there are none, or if the lines of its XML file
/// have changed since.
bool apply_segmentation(Page& page, const Corrections& corrections);

}  // namespace crnn::data
