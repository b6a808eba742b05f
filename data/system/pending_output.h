#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

// Every output is made under the private name `.NAME.part`, which a lock keeps other writers out
// of, and gets its own name only when it is whole. The next writer takes over what a killed one
// left.

namespace crnn::data {

/// A file that is being written. Its folder must exist.
class PendingFile {
 public:
  /// If `path` is a link, its target is what will be replaced. Throws InputError if the file cannot
  /// be written, or another process is writing it.
  explicit PendingFile(const std::filesystem::path& path);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  /// Discards the file unless it was committed.
  ~PendingFile();

  const std::filesystem::path& private_path() const { return private_path_; }
  std::ostream& out() { return out_; }
  /// Throws if anything so far could not be written.
  void flush();
  /// Gives the file its name, and the permissions of any file that it replaces. Without `sync`, a
  /// loss of power may leave it empty.
  void commit(bool sync = true);

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path private_path_;
  int lock_;
  std::ofstream out_;
  bool committed_ = false;
};

/// A new folder that is being filled.
class PendingFolder {
 public:
  /// Throws InputError if `path` exists and is not an empty folder, if it cannot be made, or if
  /// another process is writing it.
  explicit PendingFolder(const std::filesystem::path& path);
  PendingFolder(const PendingFolder&) = delete;
  PendingFolder& operator=(const PendingFolder&) = delete;
  /// Discards the folder unless it was committed.
  ~PendingFolder();

  /// `name` is relative to the folder, and may have folders of its own. Any thread may call this.
  void write(const std::filesystem::path& name, std::string_view bytes) const;
  /// Waits for the disk once, for all the files, and gives the folder its name.
  void commit();

 private:
  std::filesystem::path path_;
  std::filesystem::path private_path_;
  int lock_ = -1;
  bool committed_ = false;
};

}  // namespace crnn::data
