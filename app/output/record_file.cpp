#include "app/output/record_file.h"

#include <iostream>

#include "app/output/text_output.h"
#include "data/image/codecs/header.h"
#include "data/sources/layouts/discover.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"

namespace crnn::app {

namespace fs = std::filesystem;

RecordFile::RecordFile(const Options& options, const FindFinished& find_finished) {
  const std::string header = options.format ? header_record(*options.format) : "";
  const std::string& path = options.file;
  if (path.empty()) {
    write(header);
    return;
  }
  if (data::is_image_name(path))
    throw InputError(path + ": the output would replace an image",
                     "give -o the name of a text file");
  // A resumed file is checked record by record.
  const bool resume = find_finished != nullptr;
  const data::OutputFile output(
      path, {[&](const fs::path& file) { return resume || holds_records(file); }}, options.log);
  for (const std::string& input : options.inputs) output.protect(input);

  std::error_code error;
  const bool has_content = fs::is_regular_file(path, error) && !fs::is_empty(path, error);
  std::uintmax_t kept = 0;
  if (has_content && resume) {
    std::ifstream in(path);
    kept = find_finished(in);
  } else if (has_content && data::is_usual_label_name(path)) {
    // A file named like a label file may hold earlier output that was corrected by hand, so it is
    // backed up.
    data::keep_earlier_file(path, options.log);
  }
  if (kept > 0) fs::resize_file(path, kept);
  file_.open(output.make_room(), kept > 0 ? std::ios::app : std::ios::trunc);
  if (!file_)
    throw InputError(path + ": cannot be written: " + std::generic_category().message(errno));
  if (kept == 0) write(header);
}

void RecordFile::write(const std::string& text) {
  std::ostream& out = file_.is_open() ? file_ : std::cout;
  if (out << (file_.is_open() ? text : for_standard_output(text)) << std::flush) return;
  throw std::runtime_error("the output cannot be written\n  free some space, and add --resume");
}

}  // namespace crnn::app
