#include "model/page/finder/upside_down.h"

#include <algorithm>
#include <cmath>

#include "model/families/finder_network.h"

namespace crnn::model {
namespace {

double mean_by_length(std::span<const TracedLine> lines, const auto& value_of) {
  double sum = 0;
  double length = 0;
  for (const TracedLine& line : lines) {
    sum += line.band.length() * value_of(line);
    length += line.band.length();
  }
  return lines.empty() ? 0 : sum / length;
}

double log_odds(double chance) {
  constexpr double kLeast = 1e-4;
  return std::log((chance + kLeast) / (1 - chance + kLeast));
}

double upside_down_in_mirror(const data::LineBand& band, const ViewMap& mirrored) {
  const int points = 1 + static_cast<int>(band.length() / kFinderCell);
  double sum = 0;
  for (int i = 0; i < points; ++i) {
    const double x = std::lerp(band.baseline.front().x, band.baseline.back().x, (i + 0.5) / points);
    const double y = data::height_at(band.baseline, x) - data::kBodyOfLine / 2 * band.height();
    const auto row = static_cast<int>(y / kFinderCell);
    const auto column = static_cast<int>((mirrored.size.width - x) / kFinderCell);
    sum += turns_in(mirrored.cell(std::clamp(row, 0, mirrored.rows() - 1),
                                  std::clamp(column, 0, mirrored.columns() - 1)))[2];
  }
  return sum / points;
}

}  // namespace

double upside_down_share(std::span<const TracedLine> lines) {
  return mean_by_length(lines, [](const TracedLine& line) { return line.upside_down; });
}

double evidence_of_turning(std::span<const TracedLine> lines, const ViewMap& mirrored) {
  return mean_by_length(lines, [&](const TracedLine& line) {
    return log_odds(line.upside_down) - log_odds(upside_down_in_mirror(line.band, mirrored));
  });
}

}  // namespace crnn::model
