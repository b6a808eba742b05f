#pragma once

#include <filesystem>
#include <istream>

#include "data/text/names.h"
#include "model/read/reading.h"

// The records that `predict` writes, one for each input. docs/reference/predict.md describes the
// formats.

namespace crnn::app {

enum class RecordFormat { tsv, csv, jsonl };

constexpr auto enum_names(RecordFormat) {
  return data::names("tsv", "csv", "jsonl");
}

/// What comes before the first record, if anything.
std::string header_record(RecordFormat format);

std::string reading_record(RecordFormat format, const std::string& path,
                           const model::Reading& reading);

std::string error_record(RecordFormat format, const std::string& path, const std::string& error);

/// Whether the file starts with a record of ours, in any format.
bool holds_records(const std::filesystem::path& file);

}  // namespace crnn::app
