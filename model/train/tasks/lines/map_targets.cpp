#include "model/train/tasks/lines/map_targets.h"

#include <algorithm>
#include <limits>

#include <ATen/ops/binary_cross_entropy_with_logits.h>
#include <ATen/ops/stack.h>

namespace crnn::model {
namespace {

using data::Point;

/// Where a point lies with respect to a line, in pixels.
struct Position {
  double below = 0;   ///< The baseline.
  double beyond = 0;  ///< The nearer end. It is negative within the line.
};

/// Calls `visit(target, position)` for each cell near the line.
void for_each_cell(const data::LineBand& band, int rows, std::span<float> targets,
                   const auto& visit) {
  const double reach = std::max(band.height(), 2.0 * kFinderCell);
  const auto [x, y, width, height] = data::bounding_box(band.baseline);
  const int margin = static_cast<int>(1.5 * reach);
  const data::Box box = data::intersection_of(
      {(x - margin) / kFinderCell, (y - margin) / kFinderCell,
       (width + 2 * margin) / kFinderCell + 1, (height + 2 * margin) / kFinderCell + 1},
      {0, 0, rows, rows});
  if (box.empty()) return;
  const Point along = band.direction();
  std::vector<Point> level = band.baseline;
  for (Point& point : level) point = {point.dot(along), point.dot(along.downwards())};
  for (int row = box.y; row < box.bottom(); ++row) {
    for (int column = box.x; column < box.right(); ++column) {
      const Point centre{kFinderCell * (column + 0.5), kFinderCell * (row + 0.5)};
      const double at = centre.dot(along);
      const Position position{centre.dot(along.downwards()) - data::height_at(level, at),
                              std::max(level.front().x - at, at - level.back().x)};
      if (position.beyond < reach && position.below > -1.5 * reach && position.below < reach)
        visit(&targets[(std::size_t{1} * row * rows + column) * kTargetChannels], position);
    }
  }
}

/// The part of a cell that lies within an edge, given how far its centre is outside that.
double covered(double outside) {
  return std::clamp(0.5 - outside / kFinderCell, 0.0, 1.0);
}

float log_of(double length) {
  return static_cast<float>(std::log(length / kFinderLineHeight));
}

void draw_text(const data::LineBand& band, int rows, std::span<float> targets) {
  const Point along = band.direction();
  const int turns =
      std::abs(along.x) > std::abs(along.y) ? (along.x > 0 ? 0 : 2) : (along.y < 0 ? 1 : 3);
  const double height = band.height();
  const bool is_plainly_none =
      turns % 2 == 1 ? std::abs(along.x) < 0.5
                     : height < 0.7 * kLowestFinderLine || height > 1.4 * kHighestFinderLine;
  const bool is_line =
      std::abs(along.x) > 0.85 && height >= kLowestFinderLine && height <= kHighestFinderLine;
  for_each_cell(band, rows, targets, [&](float* cell, Position at) {
    cell[kMayBeUnmarked] = 0;
    // Tiny lines are thinner than a cell, so all that is between them counts as text.
    const double spread = std::max(0.0, kFinderCell - height / 2);
    if (at.beyond > spread || at.below < -band.ascent - spread || at.below > band.descent + spread)
      return;
    cell[kText] = 1;
    cell[kLogHeight] = log_of(height);
    for (int i = 0; i < 4; ++i) cell[kTurns + i] = i == turns ? 1 : 0;
    if (!is_line && !is_plainly_none) cell[kCoreWeight] = 0;
  });
}

void draw_core(const data::LineBand& band, int rows, std::span<float> targets) {
  const double height = band.height();
  if (band.direction().x <= 0.85 || height < kLowestFinderLine || height > kHighestFinderLine)
    return;
  // The core lies in the bodies of the letters, whatever room the outline leaves around them.
  const double radius = std::clamp(0.17 * height, 0.65 * kFinderCell, 1.6 * kFinderCell);
  const double middle = -data::kBodyOfLine / 2 * height;
  // A short line is few cells, but counts as much as a long one when it is missed.
  const auto weight =
      static_cast<float>(std::clamp(std::sqrt(6 * height / band.length()), 1.0, 3.5));
  // A lone 1 is narrower than a cell, which would then never be sure of it.
  const double padding = std::max(0.0, (0.5 * height - band.length()) / 2);
  for_each_cell(band, rows, targets, [&](float* cell, Position at) {
    at.beyond -= padding;
    const double outside = std::abs(at.below - middle) - radius;
    if (outside > kFinderCell) return;
    // Whether two lines are joined or apart depends on the few cells at their ends.
    const bool is_at_end = at.beyond > -0.3 * height;
    cell[kCoreWeight] = std::max(cell[kCoreWeight], is_at_end ? std::max(2.5F, weight) : weight);
    const auto core = static_cast<float>(covered(outside) * covered(at.beyond));
    if (core <= cell[kCore]) return;
    cell[kCore] = core;
    cell[kLineWeight] = 1;
    cell[kDrop] = static_cast<float>(-at.below / kFinderLineHeight);
    cell[kLogAscent] = log_of(band.ascent);
    cell[kLogDescent] = log_of(band.descent);
  });
}

}  // namespace

void draw_targets(std::span<const data::LineBand> bands, bool is_complete, int rows,
                  std::span<float> targets) {
  for (std::size_t i = 0; i < targets.size(); i += kTargetChannels) {
    targets[i + kCoreWeight] = 1;
    targets[i + kMayBeUnmarked] = is_complete ? 0 : 1;
  }
  for (const data::LineBand& band : bands) draw_text(band, rows, targets);
  // A line has a core whichever way up it is, so that it is found even if that is misjudged.
  for (const data::LineBand& band : bands)
    draw_core(band.direction().x < 0 ? band.turned_over() : band, rows, targets);
}

Loss::Value MapLoss::compute(const Input& input) const {
  const std::vector<at::Tensor> map =
      input.output.logits.permute({3, 0, 1, 2}).contiguous().unbind();
  const std::vector<at::Tensor> target =
      input.targets[0].permute({3, 0, 1, 2}).contiguous().unbind();
  const auto cross_entropy = [&](int channel, const at::Tensor& weight) {
    // People leave some real lines unmarked. Where the network is sure of text far from any marked
    // line, it is probably right, and is hardly taught otherwise.
    const at::Tensor doubted = map[channel].detach().gt(1).mul(target[kMayBeUnmarked]);
    return at::binary_cross_entropy_with_logits(map[channel], target[channel],
                                                doubted.mul(-0.75).add(1).mul(weight));
  };
  const auto distance = [&](int channel) { return map[channel].sub(target[channel]).abs(); };

  const at::Tensor core = cross_entropy(kCore, target[kCoreWeight]);
  const at::Tensor shape = distance(kDrop)
                               .mul(3)
                               .add(distance(kLogAscent))
                               .add(distance(kLogDescent), 0.4)
                               .mul(target[kLineWeight])
                               .mean();
  const at::Tensor turns = at::stack(at::TensorList(map).slice(kTurns, 4))
                               .log_softmax(0)
                               .mul(at::stack(at::TensorList(target).slice(kTurns, 4)))
                               .sum(0)
                               .neg();
  const at::Tensor text = distance(kLogHeight)
                              .mul(target[kText])
                              .add(turns, 1.5)
                              .mean()
                              .add(cross_entropy(kText, target[kText].new_ones({})));
  const at::Tensor total = core.add(shape, 0.6).add(text, 0.25);
  return {total, total, total.new_zeros({})};
}

}  // namespace crnn::model
