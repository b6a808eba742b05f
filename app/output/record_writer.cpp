#include "app/output/record_writer.h"

#include <iostream>

#include <spdlog/spdlog.h>

#include "app/output/output_file.h"
#include "app/output/text_output.h"
#include "data/base/input_error.h"
#include "data/image/header.h"
#include "data/sources/discover.h"

namespace crnn::app {
namespace fs = std::filesystem;

RecordWriter::RecordWriter(const Options& options, const NextPath& next_path)
    : format_(options.format) {
  if (options.file.empty()) {
    write(header_record(format_));
    return;
  }
  if (data::is_image_name(options.file)) {
    throw InputError(options.file + ": the output would replace an image",
                     "give -o the name of a text file");
  }
  // A resumed file is checked record by record.
  const OutputFile output(
      options.file, {[&](const fs::path& file) { return options.resume || holds_records(file); }});
  for (const std::string& input : options.inputs) output.protect(input);

  std::error_code error;
  const bool has_content =
      fs::is_regular_file(options.file, error) && !fs::is_empty(options.file, error);
  const std::size_t kept =
      options.resume && has_content ? skip_finished(options.file, next_path) : 0;
  // Under such a name, earlier output may well have been corrected by hand.
  if (!options.resume && has_content && data::is_usual_label_name(options.file))
    keep_earlier_file(options.file);
  if (kept > 0) fs::resize_file(options.file, kept);
  file_.open(output.make_room(), kept > 0 ? std::ios::app : std::ios::trunc);
  if (!file_) {
    throw InputError(options.file +
                     ": cannot be written: " + std::generic_category().message(errno));
  }
  if (kept == 0) write(header_record(format_));
}

void RecordWriter::add(const std::string& path, const std::string& record) {
  failures_ += is_error_record_of(format_, record, path) ? 1 : 0;
  write(record);
}

void RecordWriter::flush() {
  if (out().flush()) return;
  throw std::runtime_error("the output cannot be written\n  free some space, and add --resume");
}

std::ostream& RecordWriter::out() {
  return file_.is_open() ? file_ : std::cout;
}

void RecordWriter::write(const std::string& text) {
  out() << (file_.is_open() ? text : for_standard_output(text));
}

/// Gives the size of the whole records.
std::size_t RecordWriter::skip_finished(const std::string& file, const NextPath& next_path) {
  std::ifstream in(file);
  const std::string header = header_record(format_);
  std::size_t size = 0;
  std::size_t finished = 0;
  for (std::string record; !(record = read_record(format_, in)).empty();) {
    const bool is_cut = in.eof();
    const bool is_header = size == 0 && header.starts_with(record);
    const std::optional<std::string> path = is_header ? std::nullopt : next_path(/*peek=*/is_cut);
    if (!is_header && !(path && starts_record_of(format_, record, *path, is_cut))) {
      throw InputError(fmt::format("{}: record {} is not the {} record of {}", file, finished + 1,
                                   data::name_of(format_), path.value_or("any input")),
                       "resume with the same inputs and --format, or give -o a new file");
    }
    if (is_cut) break;
    size += record.size();
    if (!path) continue;
    failures_ += is_error_record_of(format_, record, *path) ? 1 : 0;
    ++finished;
  }
  spdlog::info("{}: going on after {} finished inputs", file, finished);
  return size;
}

}  // namespace crnn::app
