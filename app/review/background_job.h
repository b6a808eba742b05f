#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "data/system/child_process.h"
#include "data/system/log.h"

namespace crnn::app {

/// Runs one piece of work at a time on a thread of its own, and the crnn commands that it needs.
class BackgroundJob {
 public:
  struct Status {
    bool running = false;
    int rounds = 0;  ///< Those that have ended, including failed ones.
    std::string message = {};
    std::string error = {};
  };

  explicit BackgroundJob(Log log) : log_(std::move(log)) {}
  BackgroundJob(const BackgroundJob&) = delete;
  BackgroundJob& operator=(const BackgroundJob&) = delete;
  ~BackgroundJob();

  /// Does nothing while a round runs. `work` returns the message for the user.
  void start(std::function<std::string()> work);
  Status status() const;

  /// For `work`. Returns the command's warnings, and throws its error.
  std::string run_crnn(std::vector<std::string> arguments);

 private:
  Log log_;
  mutable std::mutex mutex_;
  Status status_;
  bool is_closing_ = false;
  std::optional<data::ChildProcess> child_;
  std::jthread worker_;
};

}  // namespace crnn::app
