#include "model/page/finder/find_bands.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "model/families/finder_network.h"
#include "model/page/finder/band_holds.h"
#include "model/page/finder/end_marks.h"
#include "model/page/finder/upside_down.h"

namespace crnn::model {
namespace {

using data::Box;
using data::LineBand;
using data::Point;

constexpr double kSurveyPixels = 250'000;
// The limits of a survey. The network notices lines that are 6 pixels high in it.
constexpr double kMostSurveyPixels = 5'000'000;
constexpr double kMostSurveyScale = 0.75;
constexpr double kAmountInHeadline = 60;  ///< About 120 letters.
constexpr double kMostPixels = 16'000'000;
constexpr double kMostScale = 4;
constexpr std::size_t kMostViews = 6;

/// A cell in which a view saw text, in the page's pixels.
struct Sighting {
  Point at;
  double height = 0;
  double amount = 0;  ///< Its area, over the square of the text's height.
  int turns = 0;
};

struct Candidate {
  LineBand band;  ///< On the page.
  double worth = 0;
  bool is_settled = false;  ///< Whether no other view would show it better.
  std::size_t view = 0;
  Box box;
};

double median_of(std::vector<std::pair<double, double>> weighted) {
  std::ranges::sort(weighted);
  double rest = 0;
  for (const auto& [value, weight] : weighted) rest += weight / 2;
  for (const auto& [value, weight] : weighted) {
    rest -= weight;
    if (rest <= 0) return value;
  }
  return weighted.back().first;
}

/// Whether much of `a` runs inside `b`.
bool runs_inside(const LineBand& a, const LineBand& b) {
  constexpr int kPoints = 10;
  const Point up = a.direction().downwards() * (-0.3 * a.ascent);
  int inside = 0;
  for (int i = 0; i < kPoints; ++i) {
    const double at = (i + 0.5) / kPoints * static_cast<double>(a.baseline.size() - 1);
    const auto piece = static_cast<std::size_t>(at);
    const Point point =
        a.baseline[piece] + (a.baseline[piece + 1] - a.baseline[piece]) * (at - std::floor(at));
    inside += holds(b, point + up, 0.8, 0.4) ? 1 : 0;
  }
  return inside >= 4;
}

class Search {
 public:
  Search(const data::Image& page, const Backend& network, bool is_upright)
      : network_(network),
        is_upright_(is_upright),
        pyramid_(page),
        whole_{0, 0, page.width, page.height} {}

  FoundBands run() {
    const std::optional<View> main = survey();
    if (!main) return {};
    Sight sight = look_at_suited_scale(*main);
    if (!is_upright_) sight = right_way_up(std::move(sight), std::bind_front(&Search::look, this));
    keep(sight);
    while (views_.size() < kMostViews) {
      const std::optional<View> view = view_of_other_text();
      if (!view) break;
      read_other_text(*view);
    }
    return {best_lines(), views_.front().turns};
  }

 private:
  static double scale_for_pixels(double pixels, const Box& region) {
    return std::sqrt(pixels / region.width / region.height);
  }

  static double scale_for(double height, const Box& region) {
    return std::min(
        {kFinderLineHeight / height, kMostScale, scale_for_pixels(kMostPixels, region)});
  }

  void note_text(const View& view, const ViewMap& map) {
    constexpr float kLeastLogit = 0.4F;
    for (int row = 0; row < map.size.height / kFinderCell; ++row) {
      for (int column = 0; column < map.size.width / kFinderCell; ++column) {
        const float* cell = map.cell(row, column);
        if (!(cell[kText] > kLeastLogit)) continue;
        const double height =
            kFinderLineHeight * std::exp(std::clamp(cell[kLogHeight], -3.0F, 3.0F));
        const auto turns =
            static_cast<int>(std::max_element(cell + kTurns, cell + kTurns + 4) - (cell + kTurns));
        sightings_.push_back(
            {map.to_page({kFinderCell * (column + 0.5), kFinderCell * (row + 0.5)}),
             height / view.scale, std::pow(kFinderCell / height, 2), (view.turns + turns) % 4});
      }
    }
  }

  /// Small text on a large page shows only in a finer view, so the views get finer until they have
  /// seen more text than a headline has.
  void look_for_text() {
    View view{whole_, std::min(1.0, scale_for_pixels(kSurveyPixels, whole_)), 0};
    // This is for letters that fill the first view.
    const View coarse{whole_, view.scale / 3, 0};
    note_text(coarse, pyramid_.look(coarse, network_));
    std::erase_if(sightings_, [&](const Sighting& text) {
      return text.height * view.scale < kHighestFinderLine;
    });
    const double finest = std::min(kMostSurveyScale, scale_for_pixels(kMostSurveyPixels, whole_));
    while (true) {
      note_text(view, pyramid_.look(view, network_));
      double amount = 0;
      for (const Sighting& text : sightings_) amount += text.amount;
      if (amount > kAmountInHeadline || finest < 1.5 * view.scale) return;
      view.scale = std::min(2.5 * view.scale, finest);
    }
  }

  /// The view that suits most of the text, or nothing if there is none.
  std::optional<View> survey() {
    look_for_text();
    if (sightings_.empty()) return std::nullopt;
    std::vector<std::pair<double, double>> heights;
    std::array<double, 4> turns{};
    for (const Sighting& text : sightings_) {
      heights.emplace_back(text.height, text.amount * text.height);
      turns[text.turns] += text.amount * text.height;
    }
    const bool is_sideways = !is_upright_ && turns[1] + turns[3] > turns[0] + turns[2];
    return View{whole_, scale_for(median_of(heights), whole_),
                !is_sideways          ? 0
                : turns[1] > turns[3] ? 1
                                      : 3};
  }

  Sight look(const View& view) {
    ViewMap map = pyramid_.look(view, network_);
    std::vector<TracedLine> lines = trace_lines(map);
    return {view, std::move(map), std::move(lines)};
  }

  /// The survey only guesses the text's size, so that is corrected by the lines that it gives.
  Sight look_at_suited_scale(View view) {
    for (int attempt = 0;; ++attempt) {
      Sight sight = look(view);
      // It takes small text for larger than it is, so a view with no lines may be too coarse.
      const double finer = scale_for(kFinderLineHeight / (1.6 * view.scale), whole_);
      if (attempt == 0 && sight.lines.empty() && finer > 1.2 * view.scale) {
        view.scale = finer;
        continue;
      }
      if (attempt == 2 || sight.lines.empty()) return sight;
      std::vector<std::pair<double, double>> heights;
      heights.reserve(sight.lines.size());
      for (const TracedLine& line : sight.lines)
        heights.emplace_back(line.band.height(), line.band.length());
      const double suited = scale_for(median_of(heights) / view.scale, whole_);
      // A finder that has had little training on such lines is sure only near its own scale.
      const bool is_sure =
          std::ranges::max(sight.lines, {}, &TracedLine::confidence).confidence > 0.8;
      if (std::abs(std::log(suited / view.scale)) <= std::log(is_sure ? 1.4 : 1.1)) return sight;
      view.scale = suited;
    }
  }

  Box box_of(const LineBand& placed) const {
    return data::intersection_of(data::bounding_box(data::shape_of(placed).outline), whole_);
  }

  /// Whether a line reaches an edge of the region that is not the page's.
  bool is_cut_by(const Box& region, const Box& line) const {
    const auto inside = [&](const Box& box) {
      return data::intersection_of(line, {box.x + 1, box.y + 1, box.width - 2, box.height - 2});
    };
    return inside(region) != inside(whole_);
  }

  /// An earlier view may have seen only a part of a line, so the region grows until it cuts none.
  void read_other_text(View view) {
    for (int attempt = 0;; ++attempt) {
      const Sight sight = look(view);
      Box wider = view.region;
      for (const TracedLine& line : sight.lines) {
        const LineBand placed = line.band.moved(sight.map.to_page);
        const Box box = box_of(placed);
        if (std::abs(std::log(line.band.height() / kFinderLineHeight)) > std::log(1.5)) continue;
        if (line.sideways > 0.5 || !is_cut_by(view.region, box)) continue;
        const Point reach = placed.direction() * placed.length();
        const Point margin{2 * placed.height(), 2 * placed.height()};
        const Point start = placed.baseline.front() - reach;
        const Point end = placed.baseline.back() + reach;
        wider = data::union_of(wider, data::bounding_box(std::array{start - margin, start + margin,
                                                                    end - margin, end + margin}));
      }
      wider = data::intersection_of(wider, whole_);
      if (attempt == 2 || wider == view.region) return keep(sight);
      view = {wider, scale_for(kFinderLineHeight / view.scale, wider), view.turns};
    }
  }

  void keep(const Sight& sight) {
    const auto& [view, map, lines] = sight;
    // Text that runs across the main text is as likely to be turned one way as the other.
    const bool is_across = !views_.empty() && view.turns != views_.front().turns;
    for (const auto& [band, confidence, sideways, upside_down] : lines) {
      const double height = band.height();
      if (height < 0.8 * kLowestFinderLine && view.scale < kMostScale) continue;
      if (height > 1.25 * kHighestFinderLine || sideways > 0.7) continue;
      const LineBand placed =
          (is_across && upside_down > 0.5 ? band.turned_over() : band).moved(map.to_page);
      const Box box = box_of(placed);
      // A further view is for other text, and may cut lines that the first shows whole.
      const bool is_cut = is_cut_by(view.region, box);
      if (box.empty() || (!views_.empty() && (is_cut || sideways > 0.5))) continue;
      const double misfit = std::log(height / kFinderLineHeight);
      const double worth =
          confidence * std::exp(-misfit * misfit) * (1.2 - sideways) * (views_.empty() ? 1.4 : 1);
      candidates_.push_back({placed, worth, std::abs(misfit) < std::log(2), views_.size(), box});
    }
    views_.push_back(view);
    note_text(view, map);
    forget_text_in_lines();
  }

  void forget_text_in_lines() {
    std::ranges::sort(sightings_, {}, [](const Sighting& text) { return text.at.y; });
    for (const Candidate& line : candidates_) {
      if (line.view + 1 != views_.size() || !line.is_settled) continue;
      const double slack = line.band.height() / 2;
      auto text = std::ranges::lower_bound(sightings_, line.box.y - slack, {},
                                           [](const Sighting& other) { return other.at.y; });
      for (; text != sightings_.end() && text->at.y < line.box.bottom() + slack; ++text) {
        if (text->at.x < line.box.x - slack || text->at.x > line.box.right() + slack) continue;
        // A coarse view may take a paragraph of small print for one line.
        if (4 * text->height < line.band.height()) continue;
        if (holds(line.band, text->at, 1.4, 2.2, slack)) text->amount = 0;
      }
    }
    std::erase_if(sightings_, [](const Sighting& text) { return text.amount == 0; });
  }

  /// The view that suits the most text that no view has suited yet.
  std::optional<View> view_of_other_text() {
    const int main = views_.front().turns;
    for (Sighting& text : sightings_) {
      if (text.turns == (main + 2) % 4) text.turns = main;
    }
    std::erase_if(sightings_, [&](const Sighting& text) {
      return std::ranges::any_of(views_, [&](const View& view) {
        const bool is_inside = text.at.x >= view.region.x && text.at.x < view.region.right() &&
                               text.at.y >= view.region.y && text.at.y < view.region.bottom();
        return is_inside && view.turns == text.turns &&
               std::abs(std::log(scale_for(text.height, view.region) / view.scale)) < std::log(1.8);
      });
    });
    std::map<std::pair<int, long>, double> amounts;  // By direction, and by size in half octaves.
    for (const Sighting& text : sightings_) {
      for (const long step : {-1, 0, 1})
        amounts[{text.turns, std::lround(2 * std::log2(text.height)) + step}] +=
            text.amount * (step == 0 ? 1 : 0.8);
    }
    const auto most =
        std::ranges::max_element(amounts, {}, [](const auto& entry) { return entry.second; });
    if (most == amounts.end()) return std::nullopt;
    const auto [turns, size] = most->first;
    const double height = std::exp2(static_cast<double>(size) / 2);
    // A headline may be a single word, but a few specks may be taken for small or turned text.
    const bool is_headline = turns == main && height * views_.front().scale > kFinderLineHeight;
    if (most->second < (is_headline ? 1 : 4)) return std::nullopt;
    Box region;
    for (Sighting& text : sightings_) {
      if (text.turns != turns || std::abs(std::lround(2 * std::log2(text.height)) - size) > 1)
        continue;
      const Point margin{4 * height, 4 * height};
      region = data::union_of(region,
                              data::bounding_box(std::array{text.at - margin, text.at + margin}));
    }
    region = data::intersection_of(region, whole_);
    return View{region, scale_for(height, region), turns};
  }

  /// Where two views give lines in one place, those of the view that suits them stay.
  std::vector<LineBand> best_lines() {
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::worth);
    std::vector<const Candidate*> kept;
    std::vector<LineBand> bands;
    for (const Candidate& line : candidates_) {
      const auto rivals = [&](const Candidate* other) {
        return other->view != line.view && !data::intersection_of(line.box, other->box).empty() &&
               (runs_inside(line.band, other->band) || runs_inside(other->band, line.band));
      };
      if (views_.size() > 1 && std::ranges::any_of(kept, rivals)) continue;
      kept.push_back(&line);
      bands.push_back(line.band);
    }
    return bands;
  }

  const Backend& network_;
  bool is_upright_;
  PagePyramid pyramid_;
  Box whole_;
  std::vector<View> views_;
  std::vector<Sighting> sightings_;  ///< The text that is in no line yet.
  std::vector<Candidate> candidates_;
};

}  // namespace

FoundBands find_bands(const data::Image& page, const Backend& network, bool is_upright) {
  FoundBands found = Search(page, network, is_upright).run();
  add_end_marks(page, found.bands);
  return found;
}

}  // namespace crnn::model
