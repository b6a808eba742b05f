#pragma once

#include <filesystem>

#include "data/sources/listing.h"

namespace crnn::app {

/// Copies a data set into the new folder `out`, with its corrections in place. ALTO and PAGE
/// stay what they are, beside their scans. Every other layout becomes images with a NAME.gt.txt
/// each. Gives the number of files or lines that could not be copied. Throws InputError.
std::size_t write_corrected_copy(const std::filesystem::path& data, data::ListingOptions options,
                                 const std::filesystem::path& out,
                                 const data::OnProgress& progress);

}  // namespace crnn::app
