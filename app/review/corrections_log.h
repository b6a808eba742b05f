#pragma once

#include <filesystem>
#include <string>

#include "data/sources/corrections_file.h"
#include "data/system/file_lock.h"

namespace crnn::app {

/// The time for a new record, in milliseconds since 1970. It is after `last` even if the clock has
/// been set back.
std::int64_t time_after(std::int64_t last);

/// A corrections file, open for one review to add to. Nothing in it is ever rewritten.
class CorrectionsLog {
 public:
  /// Creates the file if need be. Throws InputError if it cannot be written, or is in use.
  CorrectionsLog(std::filesystem::path file, const Log& log);
  CorrectionsLog(const CorrectionsLog&) = delete;
  CorrectionsLog& operator=(const CorrectionsLog&) = delete;
  /// Removes the file if it is still empty.
  ~CorrectionsLog();

  const std::filesystem::path& file() const { return file_; }

  /// Returns once the records are on the disk. If it throws, the file is as it was.
  void add(const std::string& records);

 private:
  std::filesystem::path file_;
  data::FileLock lock_;
  int descriptor_ = -1;
};

}  // namespace crnn::app
