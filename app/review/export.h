#pragma once

#include "app/output/page_formats.h"
#include "app/review/retraining.h"

namespace crnn::app {

/// Writes the book with its corrections, by `crnn predict` and the models that are in use.
class Export {
 public:
  struct Options {
    std::string pages;                        ///< As the user named them.
    std::vector<std::string> flags;           ///< Those that the review and `predict` share.
    std::vector<std::string> flags_of_start;  ///< Those for the model that the review began with.
    std::string start;
    std::filesystem::path folder;
    Log log;
  };

  Export(Options options, const Retraining& retraining)
      : options_(std::move(options)), retraining_(retraining), job_(options_.log) {}

  /// Does nothing while one runs.
  void start(PageFormat format);
  BackgroundJob::Status status() const { return job_.status(); }
  /// A file, or for ALTO and PAGE a folder.
  std::filesystem::path path_of(PageFormat format) const;

 private:
  const Options options_;
  const Retraining& retraining_;
  BackgroundJob job_;
};

}  // namespace crnn::app
