#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "data/system/log.h"

namespace crnn::data {

/// What a command writes.
struct OutputKind {
  /// Whether a file is earlier output of this kind, which may be replaced.
  std::function<bool(const std::filesystem::path&)> is_ours;
  /// Someone else's file is kept aside if it has this extension, and refused if it has another.
  std::string extension = {};
  bool is_model = false;  ///< If so, earlier output may be replaced although it is one.
};

/// Earlier output has `mark` near its start.
OutputKind marked_output(std::string mark, std::string extension);

/// The one way in which a command opens an output, so that none loses a file.
class OutputFile {
 public:
  /// Checks the place, so make it before the work. Throws InputError if it cannot be written, or
  /// holds a model or a file that `kind` refuses.
  OutputFile(std::filesystem::path path, OutputKind kind, Log log);

  /// Throws InputError if `input` is the same file.
  void protect(const std::filesystem::path& input) const;

  /// Keeps aside what is not ours, and gives the path, for a command that writes as it goes.
  const std::filesystem::path& make_room() const;
  /// Makes room, and writes the file in one piece.
  void write(std::string_view bytes) const;

 private:
  std::filesystem::path path_;
  OutputKind kind_;
  Log log_;
  bool exists_ = false;  ///< As a regular file.
  bool is_foreign_ = false;
};

/// Throws InputError unless a file can be written there.
void check_output_place(const std::filesystem::path& path);

/// Throws InputError if it exists and holds anything.
void require_empty_folder(const std::filesystem::path& folder);

/// Makes a file's bytes, or the names in a folder, survive a loss of power. False if that fails.
bool sync_to_disk(const std::filesystem::path& path);

/// Copies a file that is about to be replaced to a free name beside it, and says so.
void keep_earlier_file(const std::filesystem::path& file, const Log& log);

}  // namespace crnn::data
