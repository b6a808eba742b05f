#include "app/pages/page_outputs.h"

#include <algorithm>
#include <iterator>

#include "data/system/input_error.h"
#include "data/system/output_file.h"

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

PendingFile::PendingFile(fs::path path, Log log)
    : path_(std::move(path)),
      log_(std::move(log)),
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
  if (!out_ || !data::sync_to_disk(part_)) {
    throw std::runtime_error(path_.string() +
                             ": cannot be written\n  free some space, and add --resume");
  }
  if (fs::exists(path_) && !have_same_bytes(path_, part_)) data::keep_earlier_file(path_, log_);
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
