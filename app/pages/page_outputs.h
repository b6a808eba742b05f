#pragma once

#include <filesystem>
#include <fstream>
#include <set>

#include "data/page/document.h"
#include "data/system/log.h"

namespace crnn::app {

/// A file that is written under a temporary name and renamed at the end, so it is either complete
/// or absent.
class PendingFile {
 public:
  PendingFile(std::filesystem::path path, Log log);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  std::ostream& out() { return out_; }
  /// Renames the file into place. An existing file with other content is backed up, since it may
  /// have been corrected by hand.
  void commit();

 private:
  std::filesystem::path path_;
  Log log_;
  std::filesystem::path part_;
  std::ofstream out_;
};

/// The files that a command reads, which none of its outputs may replace.
class ProtectedFiles {
 public:
  ProtectedFiles(const std::vector<data::Document>& documents,
                 const std::vector<std::string>& others);

  /// Throws InputError if `output` is one of these files.
  void check(const std::filesystem::path& output) const;

 private:
  std::set<std::filesystem::path> files_;
};

}  // namespace crnn::app
