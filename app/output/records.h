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

/// The next record with its line end. If `in` is then at its end, the record is cut short.
std::string read_record(RecordFormat format, std::istream& in);

/// Whether the file starts with a record of ours, in any format.
bool holds_records(const std::filesystem::path& file);

/// Whether `record` is the record for `path`. If `is_cut` says that it is truncated, whether it
/// could be the start of that record.
bool starts_record_of(RecordFormat format, std::string_view record, const std::string& path,
                      bool is_cut);
bool is_error_record_of(RecordFormat format, std::string_view record, const std::string& path);

}  // namespace crnn::app
