#pragma once

#include <fstream>
#include <functional>
#include <optional>
#include <vector>

#include "app/output/records.h"
#include "data/system/log.h"

namespace crnn::app {

/// The one stream that takes `predict`'s results for all its inputs, be they lines or pages:
/// standard output, or a file that is started or resumed.
class RecordFile {
 public:
  struct Options {
    std::optional<RecordFormat> format;  ///< Unset for output that is not tsv, csv or jsonl.
    std::string file;                    ///< Empty for standard output.
    std::vector<std::string> inputs;     ///< Files that must not be replaced.
    Log log;
  };
  /// Reads the file's records, and gives the size in bytes of those to keep. Throws InputError.
  using FindFinished = std::function<std::uintmax_t(std::istream&)>;

  /// The file is resumed if `find_finished` is set. Throws InputError, with the file untouched.
  RecordFile(const Options& options, const FindFinished& find_finished);

  /// Also flushes.
  void write(const std::string& text);

 private:
  std::ofstream file_;
};

}  // namespace crnn::app
