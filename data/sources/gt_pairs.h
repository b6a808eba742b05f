#pragma once

#include "data/sources/listing.h"

namespace crnn {

/// Adds a folder's images with their `.gt.txt` files, if it has any of those. `x.bin.png` pairs
/// with the first of `x.bin.png.gt.txt`, `x.bin.gt.txt` and `x.gt.txt`.
void list_gt_pairs(const Folder& folder, const ListingOptions& options, Listing& listing);

}  // namespace crnn
