#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "data/system/log.h"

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
  /// Checks the path, so construct it before the work begins. Throws InputError if the path cannot
  /// be written, or holds a model or a file that `kind` refuses.
  OutputFile(std::filesystem::path path, OutputKind kind, Log log);

  /// Throws InputError if `input` is the same file.
  void protect(const std::filesystem::path& input) const;

  /// Backs up an existing file that is not ours, and returns the path. This is for a command that
  /// writes as it goes.
  const std::filesystem::path& make_room() const;
  /// Calls `make_room`, and writes the file atomically.
  void write(std::string_view bytes) const;

 private:
  std::filesystem::path path_;
  OutputKind kind_;
  Log log_;
  bool exists_ = false;  ///< Whether the path is an existing regular file.
  bool is_foreign_ = false;
};

/// Throws InputError unless a file can be written there.
void check_output_place(const std::filesystem::path& path);

/// Throws InputError if the folder exists and is not empty.
void require_empty_folder(const std::filesystem::path& folder);

/// Makes a file's bytes, or the names in a folder, survive a loss of power. False if that fails.
bool sync_to_disk(const std::filesystem::path& path);

/// Copies a file that is about to be replaced to a free name beside it, and says so.
void keep_earlier_file(const std::filesystem::path& file, const Log& log);

}  // namespace crnn::data
