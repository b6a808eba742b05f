#pragma once

#include "data/sources/listing.h"

namespace crnn {

/// `root` and every folder below it, in a fixed order. Links are followed; hidden entries are not.
std::vector<Folder> walk_folders(const std::filesystem::path& root);

/// The samples of a label table, or of every data set in and below a folder, with their labels as
/// written. Opens no image. Throws InputError if there is no data set.
Listing list_samples(const std::filesystem::path& path, const ListingOptions& options);

}  // namespace crnn
