#pragma once

#include <istream>

#include "data/text/names.h"
#include "model/read/reading.h"

// The records that `predict` writes, one for each input. docs/predict.md describes the formats.

namespace crnn::app {

enum class OutputFormat { tsv, csv, jsonl };

constexpr auto enum_names(OutputFormat) {
  return data::names("tsv", "csv", "jsonl");
}

/// What comes before the first record, if anything.
std::string header_record(OutputFormat format);

/// `image_width` is in the file's own pixels.
std::string reading_record(OutputFormat format, const std::string& path,
                           const model::Reading& reading, int image_width);

std::string error_record(OutputFormat format, const std::string& path, const std::string& error);

/// The next record with its line end; none at the end of the file, or if the record is cut short.
std::optional<std::string> read_record(OutputFormat format, std::istream& in);

bool is_record_of(OutputFormat format, std::string_view record, const std::string& path);
bool is_error_record_of(OutputFormat format, std::string_view record, const std::string& path);

}  // namespace crnn::app
