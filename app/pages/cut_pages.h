#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "data/sources/listing.h"
#include "model/read/reader.h"

namespace crnn::app {

/// Writes the lines of some pages into the new folder `out`, each with its label if its XML file
/// has one, or if `reader` can match it surely to the page's transcription.
/// Gives the number of inputs that could not be read. Throws InputError.
std::size_t cut_pages(const std::vector<std::string>& inputs, const std::filesystem::path& out,
                      const data::ListingOptions& options, const model::Reader& reader, int threads,
                      const data::OnProgress& progress);

/// Warns of the inputs that have no line in `out`, where they were cut earlier.
void warn_of_uncut_pages(const std::vector<std::string>& inputs, const std::filesystem::path& out,
                         const Log& log);

}  // namespace crnn::app
