#pragma once

#include <filesystem>

#include "data/sources/listing.h"

namespace crnn::data {

/// The folder that the keys of `rows`, which are image names from `label_file`, start from.
///
/// That is the label file's folder. Many tools keep it in a config of their own, so if the images
/// are not there, the folders around it are tried, and the choice is logged. Keys that are another
/// computer's paths, or IDs without an extension, are replaced by the images' names. Throws
/// InputError if several folders would do.
std::filesystem::path settle_root(const std::filesystem::path& label_file, Listing& rows,
                                  const Log& log);

}  // namespace crnn::data
