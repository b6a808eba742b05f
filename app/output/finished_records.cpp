#include "app/output/finished_records.h"

#include <fmt/format.h>

#include "data/system/input_error.h"

namespace crnn::app {
namespace {

constexpr const char* kRemedy = "resume with the same inputs and --format, or give -o a new file";

}  // namespace

Finished finished_lines(std::istream& records, RecordFormat format, const std::string& file,
                        const NextPath& next_path) {
  const std::string header = header_record(format);
  Finished finished;
  for (std::string record; !(record = read_record(format, records)).empty();) {
    const bool is_cut = records.eof();
    const bool is_header = finished.bytes == 0 && header.starts_with(record);
    const std::optional<std::string> path = is_header ? std::nullopt : next_path(/*peek=*/is_cut);
    if (!is_header && !(path && starts_record_of(format, record, *path, is_cut))) {
      throw InputError(
          fmt::format("{}: record {} is not the {} record of {}", file, finished.inputs + 1,
                      data::name_of(format), path.value_or("any input")),
          kRemedy);
    }
    if (is_cut) break;
    finished.bytes += record.size();
    if (!path) continue;
    finished.failures += is_error_record_of(format, record, *path) ? 1 : 0;
    ++finished.inputs;
  }
  return finished;
}

Finished finished_documents(std::istream& records, const std::string& file,
                            const std::vector<data::Document>& documents) {
  constexpr RecordFormat kJson = RecordFormat::jsonl;
  Finished finished;
  std::uintmax_t position = 0;
  std::size_t failures = 0;
  for (std::string record; !(record = read_record(kJson, records)).empty();
       position += record.size()) {
    std::size_t own = finished.inputs;
    while (own < documents.size() &&
           !starts_record_of(kJson, record, documents[own].path, records.eof()))
      ++own;
    if (own == documents.size())
      throw InputError(file + ": it has a record that is of none of these inputs, in this order",
                       kRemedy);
    if (own > finished.inputs && !records.eof()) finished = {own, failures, position};
    failures += is_error_record_of(kJson, record, documents[own].path) ? 1 : 0;
  }
  return finished;
}

}  // namespace crnn::app
