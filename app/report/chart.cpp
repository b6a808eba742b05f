#include "app/report/chart.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

namespace crnn::app {

std::string draw_chart(const std::string& title, const std::string& unit,
                       std::span<const Point> points) {
  if (points.empty()) return "";
  constexpr double kLeft = 55;
  constexpr double kRight = 450;
  constexpr double kTop = 30;
  constexpr double kBottom = 220;
  constexpr std::size_t kMostDots = 40;

  // Zero has no logarithm, and is drawn on the lowest line.
  const double most = std::max(std::ranges::max(points, {}, &Point::value).value, 1e-6);
  double least = most;
  for (const Point& point : points)
    least = std::min(least, point.value > 0 ? point.value : most / 1000);
  const int low = static_cast<int>(std::floor(std::log10(least)));
  const int high = std::max(low + 1, static_cast<int>(std::ceil(std::log10(most))));
  const double last_step = std::max(points.back().step, 1.0);
  const auto x = [&](double step) { return std::lerp(kLeft, kRight, step / last_step); };
  const auto y = [&](double value) {
    return std::lerp(kBottom, kTop, std::max(0.0, (std::log10(value) - low) / (high - low)));
  };

  std::string svg = fmt::format(
      R"(<svg viewBox="0 0 480 250" role="img"><text class="title" x="{}" y="16">{}</text>)", kLeft,
      title);
  for (int power = low; power <= high; ++power) {
    const double value = std::pow(10.0, power);
    svg += fmt::format(
        R"(<path class="grid" d="M{0} {1:.1f}H{2}"/><text x="{3}" y="{1:.1f}" dy="4" text-anchor="end">{4:g}{5}</text>)",
        kLeft, y(value), kRight, kLeft - 6, value, unit);
  }
  for (const double step : {0.0, std::floor(last_step / 2), last_step}) {
    svg += fmt::format(R"(<text x="{:.1f}" y="240" text-anchor="middle">{}{:.0f}</text>)", x(step),
                       step == 0 ? "step " : "", step);
  }
  std::string line;
  for (const auto& [step, value] : points) {
    line += fmt::format("{:.1f},{:.1f} ", x(step), y(value));
    if (points.size() > kMostDots) continue;
    svg += fmt::format(
        R"(<circle cx="{:.1f}" cy="{:.1f}" r="3"><title>step {:.0f}: {:.3g}{}</title></circle>)",
        x(step), y(value), step, value, unit);
  }
  return svg + fmt::format(R"(<polyline points="{}"/></svg>)", line);
}

}  // namespace crnn::app
