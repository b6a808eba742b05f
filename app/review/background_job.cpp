#include "app/review/background_job.h"

#include <utility>

#include <unistd.h>

#include "data/system/installation.h"
#include "data/text/strings.h"

namespace crnn::app {
namespace {

/// The log's messages that start with `mark`, each with its further lines.
std::string messages_in(std::string_view log, std::string_view mark) {
  std::string messages;
  bool is_wanted = false;
  for (std::string_view line : data::split(log, '\n')) {
    if (!line.starts_with(' ')) is_wanted = line.starts_with(mark);
    if (is_wanted)
      messages.append(messages.empty() ? "" : "\n")
          .append(line.substr(line.starts_with(mark) ? mark.size() : 0));
  }
  return messages;
}

}  // namespace

BackgroundJob::~BackgroundJob() {
  const std::lock_guard lock(mutex_);
  is_closing_ = true;
  if (child_) child_->terminate();
}

void BackgroundJob::start(std::function<std::string()> work) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(status_.running, true)) return;
  worker_ = std::jthread([this, work = std::move(work)] {
    Status ended;
    try {
      ended.message = work();
      log_.info("{}", ended.message);
    } catch (const std::exception& error) {
      ended.error = error.what();
      log_.error("{}", error.what());
    }
    const std::lock_guard ending(mutex_);
    ended.rounds = status_.rounds + 1;
    status_ = std::move(ended);
  });
}

BackgroundJob::Status BackgroundJob::status() const {
  const std::lock_guard lock(mutex_);
  return status_;
}

std::string BackgroundJob::run_crnn(std::vector<std::string> arguments) {
  const std::string stopped = "crnn " + arguments.front() + " was stopped";
  arguments.insert(arguments.begin(), data::installation_folder() / "bin/crnn");
  std::unique_lock lock(mutex_);
  if (is_closing_) throw std::runtime_error(stopped);
  data::ChildProcess& child = child_.emplace(std::move(arguments), STDERR_FILENO);
  lock.unlock();
  const std::string log = child.read_output();
  lock.lock();
  if (child.wait()) return messages_in(log, "warning: ");
  const std::string errors = messages_in(log, "error: ");
  throw std::runtime_error(errors.empty() ? stopped : errors);
}

}  // namespace crnn::app
