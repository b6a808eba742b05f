#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "data/system/log.h"
#include "data/system/pending_output.h"

namespace crnn::data {

/// Describes the kind of file that a command writes, to decide what it may overwrite.
struct OutputKind {
  /// Whether a file is earlier output of this kind, which may be replaced.
  std::function<bool(const std::filesystem::path&)> is_ours;
  /// An existing file that is not ours is backed up if it has this extension, and otherwise the
  /// output is refused.
  std::string extension = {};
  bool is_model = false;  ///< Whether the output is a model, and so may replace one of ours.
};

/// A kind of output that is recognised by `mark` near the start of the file.
OutputKind marked_output(std::string mark, std::string extension);

/// Every command opens its outputs through this class, so that none destroys a user's file.
class OutputFile {
 public:
  /// Checks and locks the path, so construct it before the work begins. Throws InputError if the
  /// path cannot be written, or holds a model or a file that `kind` refuses.
  OutputFile(std::filesystem::path path, const OutputKind& kind, Log log);

  /// Throws InputError if `input` is the same file.
  void protect(const std::filesystem::path& input) const;

  /// Backs up an existing file that is not ours, and replaces it.
  void write(std::string_view bytes) const;

 private:
  std::filesystem::path path_;

  Log log_;

  bool is_foreign_;
  std::unique_ptr<PendingFile> pending_;  ///< Null for a stream.
};

/// Throws InputError unless a file can be written there.
void check_output_place(const std::filesystem::path& path);

/// Throws InputError if `path` cannot be written, or holds a model or a file that `kind` refuses.
/// Returns whether it holds a file that is not ours.
bool check_replaceable(const std::filesystem::path& path, const OutputKind& kind);

/// Such as /dev/stdout or a pipe, which are written directly.
bool is_stream(const std::filesystem::path& path);

/// Makes a file's bytes, or the names in a folder, survive a loss of power. False if that fails.
bool sync_to_disk(const std::filesystem::path& path);

/// Copies a file to a free name beside it, NAME.earlier-N.EXT, and returns that.
std::filesystem::path copy_aside(const std::filesystem::path& file);

/// Does so for a file that is about to be replaced, if it exists, and says so.
void keep_earlier_file(const std::filesystem::path& file, const Log& log);

}  // namespace crnn::data
