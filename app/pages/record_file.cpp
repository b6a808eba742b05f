#include "app/pages/record_file.h"

#include <fmt/format.h>

#include "app/output/output_file.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

struct Finished {
  std::size_t documents = 0;
  std::uintmax_t bytes = 0;
};

/// The last document with a record may have more, and so is read again.
Finished find_finished(const std::string& path, const std::vector<data::Document>& documents) {
  constexpr OutputFormat kJson = OutputFormat::jsonl;
  std::ifstream in(path);
  Finished finished;
  std::uintmax_t position = 0;
  for (std::string record; !(record = read_record(kJson, in)).empty(); position += record.size()) {
    std::size_t own = finished.documents;
    while (own < documents.size() &&
           !starts_record_of(kJson, record, documents[own].path, in.eof())) {
      ++own;
    }
    if (own == documents.size()) {
      throw InputError(path + ": it has a record that is of none of these inputs, in this order",
                       "resume with the same inputs and --format, or give -o a new file");
    }
    if (own > finished.documents && !in.eof()) finished = {own, position};
  }
  return finished;
}

}  // namespace

std::size_t open_record_file(std::ofstream& file, const std::string& path,
                             std::optional<OutputFormat> format,
                             const std::vector<data::Document>* resumed) {
  if (resumed != nullptr && format != OutputFormat::jsonl) {
    throw InputError("pages can be resumed in one file only as jsonl",
                     "use --format jsonl, or give -o a folder, with a / at its end");
  }
  const OutputFile output(
      path, {[&](const fs::path& old) { return resumed != nullptr || holds_records(old); }});
  const Finished kept = resumed != nullptr ? find_finished(path, *resumed) : Finished();
  if (kept.bytes > 0) fs::resize_file(path, kept.bytes);
  file.open(output.make_room(), kept.bytes > 0 ? std::ios::app : std::ios::trunc);
  if (!file) {
    throw InputError(path + ": cannot be written: " + std::generic_category().message(errno));
  }
  if (format) file << header_record(*format);
  return kept.documents;
}

}  // namespace crnn::app
