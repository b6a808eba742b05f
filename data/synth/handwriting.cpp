#include "data/synth/handwriting.h"

#include <algorithm>
#include <array>
#include <vector>

namespace crnn::data {
namespace {

/// Zhang and Suen's thinning rule, for a pixel whose neighbours are given clockwise from the top.
bool can_remove(const std::array<bool, 8>& around, bool from_top_left) {
  int rises = 0;
  for (std::size_t i = 0; i < around.size(); ++i) rises += !around[i] && around[(i + 1) % 8];
  const auto count = std::ranges::count(around, true);
  const bool top = around[0];
  const bool right = around[2];
  const bool bottom = around[4];
  const bool left = around[6];
  const bool shielded =
      from_top_left ? top && left && (right || bottom) : right && bottom && (top || left);
  // The original rule allows a count of 2, which erodes a diagonal stroke from its ends.
  return rises == 1 && count >= 3 && count <= 6 && !shielded;
}

/// Thins the strokes to a skeleton about a pixel wide. The image's border pixels must be paper.
cv::Mat skeleton_of(const cv::Mat& ink) {
  cv::Mat1b shape = ink > 70;
  std::vector<cv::Point> inked;
  cv::findNonZero(shape, inked);
  for (int pass = 0, idle = 0; idle < 2; ++pass) {
    const auto removed = std::ranges::partition(inked, [&](cv::Point p) {
      const auto at = [&](int x, int y) { return shape(p.y + y, p.x + x) != 0; };
      return !can_remove(
          {at(0, -1), at(1, -1), at(1, 0), at(1, 1), at(0, 1), at(-1, 1), at(-1, 0), at(-1, -1)},
          pass % 2 == 1);
    });
    for (const cv::Point p : removed) shape(p) = 0;
    idle = removed.empty() ? idle + 1 : 0;
    inked.erase(removed.begin(), removed.end());
  }
  return shape;
}

/// Extracts the dots, which are kept as they are. A dot that was thinned to a point would come out
/// far paler than a stroke.
cv::Mat dots_in(const cv::Mat& ink, int em) {
  cv::Mat labels;
  cv::Mat1i boxes;
  cv::Mat centres;
  const int count = cv::connectedComponentsWithStats(ink > 0, labels, boxes, centres);
  cv::Mat dots = cv::Mat::zeros(ink.size(), CV_8U);
  for (int i = 1; i < count; ++i) {
    const cv::Rect box(boxes(i, cv::CC_STAT_LEFT), boxes(i, cv::CC_STAT_TOP),
                       boxes(i, cv::CC_STAT_WIDTH), boxes(i, cv::CC_STAT_HEIGHT));
    if (std::max(box.width, box.height) < 0.25 * em) ink(box).copyTo(dots(box), labels(box) == i);
  }
  return dots;
}

/// Draws the skeleton with a round pen or a broad nib.
cv::Mat trace(const cv::Mat& skeleton, const Wear& wear) {
  const double width = wear.pixels(0.012, 0.032);
  const double nib = wear.random.chance(0.4) ? wear.random.uniform(0.5, 1) : 1;
  cv::Mat stroke;
  cv::GaussianBlur(skeleton, stroke, {}, width, width * nib);
  // Blurring leaves a thin line 0.4 / width as dark as it was, so it is darkened again.
  return stroke * std::max(1.0, 4 * width);
}

/// Distorts the line like handwriting, in which no two letters are alike, and size, slant and
/// spacing drift along the line.
cv::Mat wobble(const cv::Mat& line, const Wear& wear) {
  const double em = wear.em;
  const cv::Size along(line.cols, 1);
  const double tremor = wear.pixels(0.01, 0.038);
  cv::Mat1f from_x = wear.noise(line.size(), 0.3 * em, tremor);
  cv::Mat1f from_y = wear.noise(line.size(), 0.3 * em, tremor);
  const cv::Mat1f shift = wear.noise(along, 0.8 * em, wear.pixels(0.03, 0.11));
  const cv::Mat1f lift = wear.noise(along, 1.2 * em, wear.pixels(0.01, 0.045));
  const cv::Mat1f size = wear.noise(along, 0.7 * em, wear.random.uniform(0.04, 0.16));
  const cv::Mat1f slant = wear.noise(along, em, wear.random.uniform(0.03, 0.15));
  // Many hands have small bodies between long ascenders and descenders.
  const double body = wear.pixels(0, 0.12);
  for (int y = 0; y < line.rows; ++y) {
    const double down = y - 0.53 * line.rows;
    const double squeeze = body * std::tanh(down / (0.2 * em));
    for (int x = 0; x < line.cols; ++x) {
      from_x(y, x) += static_cast<float>(x + shift(x) + slant(x) * down);
      from_y(y, x) += static_cast<float>(y + lift(x) + size(x) * down + squeeze);
    }
  }
  cv::Mat moved;
  cv::remap(line, moved, from_x, from_y, cv::INTER_LINEAR);
  return moved;
}

}  // namespace

cv::Mat write_by_hand(const cv::Mat& ink, int em, bool retrace, Random& random) {
  const Wear wear{em, 1, random};
  const int room = cvCeil(0.45 * em);
  cv::Mat line;
  cv::copyMakeBorder(ink, line, room, room, room, room, cv::BORDER_CONSTANT, 0);
  if (retrace) line = cv::max(trace(skeleton_of(line), wear), dots_in(line, em));
  line = wobble(line, wear);
  const cv::Rect written = cv::boundingRect(line > 20);
  if (written.empty()) return ink;
  return line(written | cv::Rect(written.x, room, 1, ink.rows)).clone();
}

}  // namespace crnn::data
