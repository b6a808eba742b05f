#include "model/page/finder/upside_down.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "model/families/finder_network.h"

namespace crnn::model {
namespace {

// Limits on upside_down_share(). Upright pages in unfamiliar letters often lie between them.
constexpr double kPlainlyUpright = 0.03;
constexpr double kPartlyUpsideDown = 0.4;
constexpr double kPlainlyUpsideDown = 0.75;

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

/// How much of the lines' length seems to be upside down, from 0 to 1.
double upside_down_share(std::span<const TracedLine> lines) {
  return mean_by_length(lines, [](const TracedLine& line) { return line.upside_down; });
}

/// How much more the lines seem upside down than their mirror images do, in log odds.
///
/// Letters that hang from the line, as in Tibetan or Greek minuscule, seem upside down to the
/// network, but so do their mirror images. It tells the two apart only if it knows the letters.
double evidence_of_turning(const Sight& sight, const Look& look) {
  View mirror = sight.view;
  mirror.is_mirrored = true;
  const ViewMap mirrored = look(mirror).map;
  return mean_by_length(sight.lines, [&](const TracedLine& line) {
    return log_odds(line.upside_down) - log_odds(upside_down_in_mirror(line.band, mirrored));
  });
}

View turned_over(const View& view) {
  return {view.region, view.scale, (view.turns + 2) % 4};
}

/// Most text is upright, so it takes good evidence to turn any over.
std::optional<Sight> turned_if_upside_down(const Sight& sight, double least_share,
                                           const Look& look) {
  const double share = upside_down_share(sight.lines);
  if (share < least_share) return std::nullopt;
  const double evidence = evidence_of_turning(sight, look);
  if (evidence < 0) return std::nullopt;
  Sight turned = look(turned_over(sight.view));
  if (upside_down_share(turned.lines) > kPlainlyUpright) return std::nullopt;
  // Capitals, as on a receipt, differ little from their mirror images.
  if (share >= kPlainlyUpsideDown && evidence >= 2) return turned;
  // Many digits look like digits when turned over, so a table only half seems upside down. The
  // network must then know the turned text from its mirror image.
  if (evidence_of_turning(turned, look) <= -1) return turned;
  return std::nullopt;
}

/// Upright text nearby makes the network less sure of a passage that is upside down, so that is
/// judged by itself.
void turn_stray_passage(Sight& sight, const Look& look) {
  const auto box_of = [&](const TracedLine& line) {
    const data::LineBand placed = line.band.moved(sight.map.to_page);
    return data::intersection_of(data::bounding_box(data::shape_of(placed).outline),
                                 sight.view.region);
  };
  data::Box passage;
  std::vector<TracedLine> others;
  for (const TracedLine& line : sight.lines) {
    if (line.upside_down > 0.05 && line.band.length() > 4 * line.band.height()) {
      passage = data::union_of(passage, box_of(line));
    } else {
      others.push_back(line);
    }
  }
  if (passage.empty() || 4 * others.size() < sight.lines.size() ||
      upside_down_share(others) > kPlainlyUpright) {
    return;
  }
  // It was picked for seeming upside down, so that says less than it does of a page.
  const Sight alone = look({passage, sight.view.scale, sight.view.turns});
  if (!turned_if_upside_down(alone, kPlainlyUpsideDown, look)) return;
  for (TracedLine& line : sight.lines) {
    if (data::union_of(passage, box_of(line)) == passage) line.band = line.band.turned_over();
  }
}

}  // namespace

Sight right_way_up(Sight sight, const Look& look) {
  if (sight.view.turns != 0) {
    // A page on its side is as likely to be turned one way as the other.
    Sight other = look(turned_over(sight.view));
    if (upside_down_share(other.lines) < upside_down_share(sight.lines)) sight = std::move(other);
  } else if (std::optional<Sight> turned = turned_if_upside_down(sight, kPartlyUpsideDown, look)) {
    sight = std::move(*turned);
  }
  turn_stray_passage(sight, look);
  return sight;
}

}  // namespace crnn::model
