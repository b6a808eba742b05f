#pragma once

#include <fstream>
#include <functional>

#include "app/output/records.h"

namespace crnn::app {

/// Where `predict` puts its records: standard output, or a file that it starts or resumes.
class RecordWriter {
 public:
  struct Options {
    OutputFormat format;
    std::string file;  ///< Empty for standard output.
    bool resume;
    std::vector<std::string> inputs;  ///< Files that must not be replaced.
  };
  /// Gives the next input. With `peek`, it gives that one again the next time.
  using NextPath = std::function<std::optional<std::string>(bool peek)>;

  /// On resuming, it takes from `next_path` the inputs that the file has whole records of. Throws
  /// InputError, with the file untouched.
  RecordWriter(const Options& options, const NextPath& next_path);

  void add(const std::string& path, const std::string& record);
  void flush();
  /// The records that are errors, resumed ones included.
  std::size_t failures() const { return failures_; }

 private:
  std::ostream& out();
  void write(const std::string& text);
  std::size_t skip_finished(const std::string& file, const NextPath& next_path);

  OutputFormat format_;
  std::ofstream file_;
  std::size_t failures_ = 0;
};

}  // namespace crnn::app
