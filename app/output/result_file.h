#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <sstream>
#include <string>

#include "app/output/saved_parts.h"
#include "data/system/output_file.h"

namespace crnn::app {

/// One output of `predict`. A file gets its name only when it is whole, never costs the user an
/// edit, and can be resumed. Standard output and pipes are written directly.
class ResultFile {
 public:
  struct Options {
    std::filesystem::path path;  ///< Empty for standard output.
    data::OutputKind kind;       ///< For a file that has no receipt.
    std::uint64_t source = 0;    ///< As in data::Receipt.
    bool resume = false;
    Log log = {};
  };

  /// Takes the file's lock. Throws InputError, with the file untouched.
  explicit ResultFile(Options options);

  std::ostream& out();
  /// Writes a result so that a later run can use it again.
  void write_part(std::uint64_t key, std::string_view result);
  /// Keeps a new result for `--resume`, until the file is committed.
  void save(std::uint64_t key, std::string_view result);
  /// Empty unless the file is resumed.
  SavedParts& saved() { return saved_; }
  /// Throws if anything so far could not be written.
  void flush();
  /// `job` is as in Receipt. An existing file is kept aside, unless it is our own, unedited output
  /// for the same input.
  void commit(std::uint64_t job);

 private:
  Options options_;
  std::optional<data::PendingFile> file_;
  std::ofstream pipe_;
  std::ostringstream for_terminal_;
  std::ofstream journal_;
  SavedParts saved_;
  std::vector<data::Part> parts_;
};

/// What a file of tsv, csv or jsonl records may replace.
data::OutputKind records_kind();

/// What a file of another format may replace. Any file with this extension is kept aside.
data::OutputKind kind_with_extension(std::string extension);

}  // namespace crnn::app
