#pragma once

#include "data/sources/listing.h"
#include "data/system/folders.h"

namespace crnn::data {

/// The samples of a label file, or of every data set in and below a folder, with their labels as
/// written or as corrected in a review. Opens no image. Logs what it takes and what it passes over.
/// Throws InputError if there is no data set, or if it cannot tell which files are meant.
Listing list_samples(const std::filesystem::path& path, const ListingOptions& options);

/// The labels of a data set or a label file, or else the lines of a text file. Throws InputError.
std::vector<Text> read_text_lines(const std::filesystem::path& path, const std::string& encoding,
                                  const Log& log);

/// Whether a file is called `labels`, `metadata` or the like.
bool is_usual_label_name(const std::filesystem::path& file);

/// The values of `data.layout`.
std::vector<std::string> layout_names();

}  // namespace crnn::data
