#pragma once

#include <filesystem>
#include <span>

#include "data/sources/listing.h"
#include "data/sources/rows/label_row.h"

namespace crnn::data {

/// Adds as samples the rows of `label_file` that `read` gives to its sink, and rejects those that
/// are malformed or repeat an image. Throws InputError.
void add_rows(const std::filesystem::path& label_file,
              const std::function<void(const RowSink&)>& read, const Log& log, Listing& listing);

/// Parses a file's text, and passes each row to `sink`. Errors name `source`.
using RowParser =
    std::function<void(std::string_view text, const std::string& source, const RowSink& sink)>;

/// Calls `add_rows` for each of the text files `names` in `folder`, with the rows from `parse`.
void add_row_files(const std::filesystem::path& folder, std::span<const std::string> names,
                   const ListingOptions& options, Listing& listing, const RowParser& parse);

}  // namespace crnn::data
