#pragma once

#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "app/review/review.h"
#include "data/system/child_process.h"

namespace crnn::app {

/// Runs `crnn train` in the background, and switches the review to the resulting model.
///
/// Every round starts from the original model. The previous round's model may have been trained on
/// lines that are now held out.
class Retraining {
 public:
  struct Options {
    std::vector<std::string> settings;  ///< KEY=VALUE, all but `output`.
    std::filesystem::path folder;       ///< For the runs.
    std::function<std::shared_ptr<const model::Reader>(const std::string& model)> open;
    Log log;
  };

  struct Result {
    double cer_before = 0;  ///< On the held-out lines.
    double cer = 0;
    std::size_t held_out = 0;
    std::string model;
  };

  struct Status {
    bool running = false;
    int rounds = 0;  ///< The rounds that have ended, including failed ones.
    std::optional<Result> result = {};
    std::string error = {};
  };

  Retraining(Options options, Review& review) : options_(std::move(options)), review_(review) {}
  Retraining(const Retraining&) = delete;
  Retraining& operator=(const Retraining&) = delete;
  ~Retraining();

  /// Does nothing while a round runs. Throws InputError if there are too few labels.
  void start();
  Status status() const;

 private:
  Result finish(const std::filesystem::path& run);

  const Options options_;
  Review& review_;
  mutable std::mutex mutex_;
  Status status_;
  std::optional<data::ChildProcess> trainer_;
  std::jthread watcher_;
};

}  // namespace crnn::app
