#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace crnn::data {

/// Where the libraries' messages go: to a callback of the program's, or by default nowhere. Copies
/// call the same callback, from any thread.
class Log {
 public:
  enum class Level : std::uint8_t { debug, info, warning, error };
  using Sink = std::function<void(Level, const std::string&)>;

  Log() = default;
  explicit Log(Sink sink) : sink_(std::move(sink)) {}

  template <typename... Args>
  void write(Level level, fmt::format_string<Args...> format, Args&&... args) const {
    if (sink_) sink_(level, fmt::format(format, std::forward<Args>(args)...));
  }

  template <typename... Args>
  void debug(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::debug, format, std::forward<Args>(args)...);
  }

  template <typename... Args>
  void info(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::info, format, std::forward<Args>(args)...);
  }

  template <typename... Args>
  void warn(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::warning, format, std::forward<Args>(args)...);
  }

  template <typename... Args>
  void error(fmt::format_string<Args...> format, Args&&... args) const {
    write(Level::error, format, std::forward<Args>(args)...);
  }

 private:
  Sink sink_;
};

/// Is told how many of a job's items are done. It is called often, so it must be cheap.
using OnProgress = std::function<void(std::size_t done, std::size_t total)>;

}  // namespace crnn::data

namespace crnn {
using data::Log;  // Every layer writes to one.
}
