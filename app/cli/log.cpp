#include "app/cli/log.h"

#include <array>
#include <cstdio>
#include <fstream>
#include <mutex>

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include "data/text/unicode.h"

namespace crnn::app {
namespace {

class ConsoleSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  explicit ConsoleSink(std::string prefix) : prefix_(std::move(prefix)) {}

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    std::string line = stderr_is_terminal() ? "\r\033[K" : "";  // Wipes the progress bar.
    if (message.level == spdlog::level::warn) line += "warning: ";
    if (message.level >= spdlog::level::err) line += "error: ";
    line += prefix_;
    // Labels and file names may contain control characters, which must not reach the terminal.
    line += data::printable({message.payload.data(), message.payload.size()});
    line += '\n';
    std::fwrite(line.data(), 1, line.size(), stderr);
  }
  void flush_() override {}

  std::string prefix_;
};

class LateFileSink final : public spdlog::sinks::base_sink<std::mutex> {
 public:
  void open(const std::filesystem::path& path) {
    const std::lock_guard lock(mutex_);
    file_.open(path, std::ios::app);
    flush_();
  }

 private:
  void sink_it_(const spdlog::details::log_msg& message) override {
    formatter_->format(message, waiting_);
    flush_();
  }

  void flush_() override {
    if (!file_.is_open()) return;
    file_ << data::printable({waiting_.data(), waiting_.size()}) << std::flush;
    waiting_.clear();
  }

  spdlog::memory_buf_t waiting_;
  std::ofstream file_;
};

}  // namespace

void start_logging() {
  const auto console = std::make_shared<ConsoleSink>("");
  console->set_level(spdlog::level::info);
  spdlog::set_default_logger(std::make_shared<spdlog::logger>("crnn", console));
  spdlog::set_level(spdlog::level::debug);
}

Log program_log() {
  return Log([](Log::Level level, const std::string& message) {
    // In the order of Log::Level.
    constexpr std::array kLevels = {spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                    spdlog::level::err};
    spdlog::log(kLevels[static_cast<std::size_t>(level)], "{}", message);
  });
}

void log_only_errors(const std::string& prefix) {
  spdlog::default_logger()->sinks() = {std::make_shared<ConsoleSink>(prefix)};
  spdlog::set_level(spdlog::level::err);
}

void remember_log() {
  const auto sink = std::make_shared<LateFileSink>();
  sink->set_pattern("%Y-%m-%d %H:%M:%S %l: %v");
  spdlog::default_logger()->sinks().push_back(sink);
}

void write_log_to(const std::filesystem::path& file) {
  for (const auto& sink : spdlog::default_logger()->sinks()) {
    if (auto* late = dynamic_cast<LateFileSink*>(sink.get())) late->open(file);
  }
}

bool stderr_is_terminal() {
  return isatty(STDERR_FILENO) != 0;
}

}  // namespace crnn::app
