#pragma once

#include <span>

#include "data/sources/listing.h"
#include "data/system/folders.h"

// The images of some folders that no label mentions.

namespace crnn::data {

/// Such an image is not a sample, but its owner may believe that it is.
void warn_of_unlabelled_images(std::span<const FolderIndex> folders, const Listing& listing,
                               const Log& log);

/// Makes each a sample with an empty label. Beside ALTO or PAGE files they are whole pages, and
/// only get the warning.
void add_unlabelled_images(std::span<const FolderIndex> folders, Listing& listing, const Log& log);

}  // namespace crnn::data
