#include "data/system/output_file.h"

#include <fstream>

#include <fcntl.h>
#include <fmt/format.h>
#include <strings.h>
#include <unistd.h>

#include "data/system/file.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

constexpr const char* kRemedy = "choose another name, or remove that file first";

bool holds_a_model(const fs::path& file) {
  const std::string head = read_head(file);
  constexpr std::size_t kLengthBytes = 8;
  return head.find("{\"") == kLengthBytes && head[kLengthBytes - 1] == '\0';
}

/// Whether the path is a stream, such as /dev/stdout or a pipe.
bool is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error);
}

/// Resolves a symbolic link. Files are replaced by renaming, which would otherwise replace the link
/// and not its target.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  return fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
}

}  // namespace

void check_output_place(const fs::path& path) {
  std::error_code error;
  const fs::path target = target_of(path);
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  if (fs::is_directory(path, error) || !path.has_filename()) {
    throw InputError(path.string() + ": this is a folder", "give the name of a file");
  }
  if (access(fs::exists(path, error) ? path.c_str() : (folder / "").c_str(), W_OK) == 0) return;
  throw InputError(fmt::format("{}: cannot be written: {}", path.string(),
                               std::generic_category().message(errno)),
                   "choose a folder that exists, and where you may write");
}

OutputKind marked_output(std::string mark, std::string extension) {
  return {[mark = std::move(mark)](const fs::path& file) {
            return read_head(file).find(mark) != std::string::npos;
          },
          std::move(extension)};
}

OutputFile::OutputFile(fs::path path, OutputKind kind, Log log)
    : path_(std::move(path)), kind_(std::move(kind)), log_(std::move(log)) {
  check_output_place(path_);
  std::error_code error;
  exists_ = fs::is_regular_file(path_, error);
  if (!exists_ || fs::is_empty(path_, error)) return;
  is_foreign_ = !kind_.is_ours(path_);
  if (holds_a_model(path_) && (is_foreign_ || !kind_.is_model)) {
    throw InputError(path_.string() + ": the output would replace a model", kRemedy);
  }
  if (is_foreign_ && (kind_.extension.empty() ||
                      strcasecmp(path_.extension().c_str(), kind_.extension.c_str()) != 0)) {
    throw InputError(
        path_.string() + ": the output would replace a file that this command did not write",
        kRemedy);
  }
}

void OutputFile::protect(const fs::path& input) const {
  if (std::error_code error; exists_ && fs::equivalent(path_, input, error)) {
    throw InputError(path_.string() + ": the output would replace one of the inputs",
                     "choose another name");
  }
}

const fs::path& OutputFile::make_room() const {
  if (is_foreign_) keep_earlier_file(path_, log_);
  return path_;
}

void OutputFile::write(std::string_view bytes) const {
  if (!is_stream(path_)) return write_file_atomically(target_of(make_room()), bytes);
  if (!(std::ofstream(path_) << bytes << std::flush)) {
    throw std::runtime_error(path_.string() + ": cannot be written");
  }
}

void require_empty_folder(const fs::path& folder) {
  if (std::error_code error; fs::exists(folder, error) && !fs::is_empty(folder, error)) {
    throw InputError(folder.string() + ": this is not an empty folder", "give --out a new one");
  }
}

bool sync_to_disk(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = fsync(descriptor) == 0;
  close(descriptor);
  return synced;
}

void keep_earlier_file(const fs::path& file, const Log& log) {
  std::error_code error;
  if (!fs::exists(file, error)) return;
  fs::path copy;
  for (int number = 1; copy.empty() || fs::exists(copy, error); ++number) {
    copy = fs::path(file).replace_extension(
        fmt::format(".earlier-{}{}", number, file.extension().string()));
  }
  write_file_atomically(copy, read_file(file));
  log.info("{} will be replaced, so it is kept as {}", file.string(), copy.filename().string());
}

}  // namespace crnn::data
