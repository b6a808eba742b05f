#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace crnn::app {

struct Point {
  double step = 0;
  double value = 0;
};

/// An SVG curve on a logarithmic scale, or nothing without points. `title` and `unit` are markup.
std::string draw_chart(const std::string& title, const std::string& unit,
                       std::span<const Point> points);

/// The charts of a run's loss and validation error, from its metrics.jsonl.
std::string draw_curves(const std::filesystem::path& metrics);

}  // namespace crnn::app
