#include "app/pages/page_outputs.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "app/output/output_file.h"
#include "app/pages/modules.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

bool have_same_bytes(const fs::path& a, const fs::path& b) {
  using Bytes = std::istreambuf_iterator<char>;
  std::ifstream first(a);
  std::ifstream second(b);
  return std::equal(Bytes(first), Bytes(), Bytes(second), Bytes());
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(path, error), error);
}

}  // namespace

std::optional<OutputFormat> record_format(PageFormat format) {
  return data::enum_named<OutputFormat>(data::name_of(format));
}

std::string extension_of(PageFormat format) {
  const bool is_xml = format == PageFormat::alto || format == PageFormat::page;
  return is_xml ? ".xml" : fmt::format(".{}", data::name_of(format));
}

OpenWriter writer_for(PageFormat format, const data::Document& document, bool lines_are_found) {
  const auto keeps = [&](data::Document::Kind kind) {
    return document.kind == kind && !lines_are_found;
  };
  switch (format) {
    case PageFormat::tsv:
      return open_tsv_writer;
    case PageFormat::csv:
      return open_csv_writer;
    case PageFormat::jsonl:
      return open_jsonl_writer;
    case PageFormat::txt:
      return open_text_writer;
    case PageFormat::alto:
      return keeps(data::Document::Kind::alto) ? open_xml_rewriter : open_alto_writer;
    case PageFormat::page:
      return keeps(data::Document::Kind::page_xml) ? open_xml_rewriter : open_page_xml_writer;
    case PageFormat::hocr:
      return open_hocr_writer;
    case PageFormat::pdf:
      break;
  }
  return pdf_writer();
}

PendingFile::PendingFile(fs::path path)
    : path_(std::move(path)),
      part_(fs::path(path_).replace_filename("." + path_.filename().string() + ".part")),
      out_(part_) {
  if (out_) return;
  throw InputError(path_.string() +
                   ": cannot be written: " + std::generic_category().message(errno));
}

PendingFile::~PendingFile() {
  std::error_code error;
  fs::remove(part_, error);
}

void PendingFile::commit() {
  out_.close();
  if (!out_ || !sync_to_disk(part_)) {
    throw std::runtime_error(path_.string() +
                             ": cannot be written\n  free some space, and add --resume");
  }
  if (fs::exists(path_) && !have_same_bytes(path_, part_)) keep_earlier_file(path_);
  fs::rename(part_, path_);
}

ProtectedFiles::ProtectedFiles(const std::vector<data::Document>& documents,
                               const std::vector<std::string>& others) {
  for (const data::Document& document : documents) {
    files_.insert({real_path(document.path), real_path(document.scan)});
  }
  for (const std::string& file : others) files_.insert(real_path(file));
}

void ProtectedFiles::check(const fs::path& output) const {
  if (output.empty() || !files_.contains(real_path(output))) return;
  throw InputError(output.string() + ": the output would replace one of the inputs",
                   "choose another folder");
}

}  // namespace crnn::app
