#pragma once

#include <filesystem>

#include "data/sources/listing.h"

namespace crnn::data {

/// Finds the folder that the keys of `rows`, the image names from `label_file`, are relative to.
///
/// That is usually the label file's folder. Many tools set it in a config of their own, so if the
/// images are not there, nearby folders are tried, and the choice is logged. Keys that are another
/// computer's paths, or IDs without an extension, are replaced by the images' names. Throws
/// InputError if several folders match.
std::filesystem::path resolve_image_root(const std::filesystem::path& label_file, Listing& rows,
                                         const Log& log);

}  // namespace crnn::data
