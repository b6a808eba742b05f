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

}  // namespace

void check_output_place(const fs::path& path) {
  std::error_code error;
  const fs::path target = fs::is_symlink(path, error) ? fs::weakly_canonical(path, error) : path;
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

bool is_stream(const fs::path& path) {
  std::error_code error;
  return fs::is_other(path, error) || path.native().starts_with("/dev/std") ||
         path.native().starts_with("/dev/fd/");
}

bool check_replaceable(const fs::path& path, const OutputKind& kind) {
  check_output_place(path);
  if (std::error_code error;
      is_stream(path) || !fs::exists(path, error) || fs::is_empty(path, error))
    return false;
  const bool is_foreign = !kind.is_ours(path);
  if (holds_a_model(path) && (is_foreign || !kind.is_model))
    throw InputError(path.string() + ": the output would replace a model", kRemedy);
  if (is_foreign && (kind.extension.empty() ||
                     strcasecmp(path.extension().c_str(), kind.extension.c_str()) != 0)) {
    throw InputError(
        path.string() + ": the output would replace a file that this command did not write",
        kRemedy);
  }
  return is_foreign;
}

OutputFile::OutputFile(fs::path path, const OutputKind& kind, Log log)
    : path_(std::move(path)),
      log_(std::move(log)),
      is_foreign_(check_replaceable(path_, kind)),
      pending_(is_stream(path_) ? nullptr : std::make_unique<PendingFile>(path_)) {}

void OutputFile::protect(const fs::path& input) const {
  if (std::error_code error; pending_ && fs::equivalent(path_, input, error)) {
    throw InputError(path_.string() + ": the output would replace one of the inputs",
                     "choose another name");
  }
}

void OutputFile::write(std::string_view bytes) const {
  if (pending_) {
    pending_->out() << bytes;
    pending_->flush();
    if (is_foreign_) keep_earlier_file(path_, log_);
    pending_->commit();
  } else if (!(std::ofstream(path_) << bytes << std::flush)) {
    throw std::runtime_error(path_.string() + ": cannot be written");
  }
}

bool sync_to_disk(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const bool synced = fsync(descriptor) == 0;
  close(descriptor);
  return synced;
}

fs::path copy_aside(const fs::path& file) {
  std::error_code error;
  fs::path copy;
  for (int number = 1; copy.empty() || fs::exists(copy, error); ++number) {
    copy = fs::path(file).replace_extension(
        fmt::format(".earlier-{}{}", number, file.extension().string()));
  }
  PendingFile kept(copy);
  if (std::ifstream in(file); !fs::is_empty(file, error)) kept.out() << in.rdbuf();
  kept.commit();
  return copy;
}

void keep_earlier_file(const fs::path& file, const Log& log) {
  if (std::error_code error; !fs::exists(file, error)) return;
  log.warn("{} will be replaced, so it is kept as {}", file.string(),
           copy_aside(file).filename().string());
}

}  // namespace crnn::data
