#pragma once

#include <span>

#include "data/sources/listing.h"
#include "data/system/folders.h"

// These functions handle the images in `folders` that no label file mentions.

namespace crnn::data {

/// Warns that such images are not used, since the user may believe that they are.
void warn_of_unlabelled_images(std::span<const FolderIndex> folders, const Listing& listing,
                               const Log& log);

/// Adds each such image as a sample with an empty label. Next to ALTO or PAGE files the images are
/// whole pages, so they only get the warning.
void add_unlabelled_images(std::span<const FolderIndex> folders, Listing& listing, const Log& log);

}  // namespace crnn::data
