#include "app/report/chart.h"

#include <algorithm>
#include <cmath>
#include <fstream>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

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

std::string draw_curves(const std::filesystem::path& metrics) {
  std::vector<Point> losses;
  std::vector<Point> rates;
  std::vector<Point> estimates;
  std::vector<Point> line_errors;
  std::ifstream file(metrics);
  for (std::string line; std::getline(file, line);) {
    auto row = nlohmann::json::parse(line, nullptr, false);
    if (!row.is_object() || !row["step"].is_number()) continue;
    if (row["loss"].is_number()) losses.push_back({row["step"], row["loss"]});
    if (row["cer"].is_number()) rates.push_back({row["step"], 100 * row["cer"].get<double>()});
    if (row["sample_cer"].is_number())
      estimates.push_back({row["step"], 100 * row["sample_cer"].get<double>()});
    if (row["line_f1"].is_number())
      line_errors.push_back({row["step"], 100 - 100 * row["line_f1"].get<double>()});
  }
  return "<div class=row>" + draw_chart("Training loss", "", losses) +
         draw_chart("Validation CER", "%", rates) +
         draw_chart("CER of a sample of those lines", "%", estimates) +
         draw_chart("Line error (1 - F1)", "%", line_errors) + "</div>\n";
}

}  // namespace crnn::app
