#pragma once

#include <cmath>
#include <string>

#include <fmt/format.h>

namespace crnn::data {

/// Formats a duration as `1:05:09` or `5:09`.
inline std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace crnn::data
