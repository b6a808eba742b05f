#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "data/sources/listing.h"
#include "model/read/reader.h"

namespace crnn::app {

/// Writes the lines of some pages as images into the new folder `out`. A line gets a label if its
/// XML file has one, or if `reader`'s prediction aligns reliably with the page's transcription.
/// Returns the number of inputs that could not be read. Throws InputError.
std::size_t cut_pages(const std::vector<std::string>& inputs, const std::filesystem::path& out,
                      const data::ListingOptions& options, const model::Reader& reader, int threads,
                      const data::OnProgress& progress);

/// Warns of each input that has no lines in `out`, the folder from an earlier `cut_pages`.
void warn_of_uncut_pages(const std::vector<std::string>& inputs, const std::filesystem::path& out,
                         const Log& log);

}  // namespace crnn::app
