#include "model/page/finder/gutters.h"

#include <algorithm>
#include <array>

#include <opencv2/imgproc.hpp>

#include "model/page/finder/level_page.h"

namespace crnn::model {

Gutters::Gutters(std::span<const cv::Rect> letters, cv::Size page) {
  cv::Mat covered = cv::Mat::zeros(page, CV_8U);
  for (const cv::Rect& letter : letters) covered(letter) = 1;
  cv::integral(covered, sums_, CV_32S);
}

bool Gutters::has_letter(const cv::Rect& area) const {
  const cv::Rect box = area & cv::Rect(0, 0, sums_.cols - 1, sums_.rows - 1);
  return sums_(box.br()) + sums_(box.tl()) > sums_(box.y, box.br().x) + sums_(box.br().y, box.x);
}

int Gutters::lines_along(int left, int right, int y) const {
  constexpr int kStep = kLetterSize / 3;
  constexpr int kReach = 30 * kLetterSize;
  constexpr int kLeastPitch = 2 * kLetterSize;
  // A column's edge is uneven, so the strip that must be white starts a little away from it.
  constexpr int kWidth = kLetterSize / 3;
  const int play = std::min(kLetterSize / 2, (right - left - kWidth) / 2);
  const bool is_space = right - left < 0.8 * kLetterSize;
  std::array<int, 2> counts{};
  for (const bool left_edge : {true, false}) {
    const int strip = left_edge ? left + play : right - play - kWidth;
    // Beside a wider gap, a column may be ragged.
    const int edge = left_edge || !is_space ? left - kLetterSize : right;
    const int edge_width = is_space ? kLetterSize : right - left + 2 * kLetterSize;
    int& lines = counts[left_edge ? 0 : 1];
    for (const int step : {-kStep, kStep}) {
      for (int at = y, counted = y; std::abs(at - y) < kReach; at += step) {
        if (has_letter({strip, at, kWidth, kStep})) break;
        if (std::abs(at - counted) < kLeastPitch) continue;
        if (!has_letter({edge, at, edge_width, kStep})) continue;
        ++lines;
        counted = at;
      }
    }
  }
  // A gap as narrow as a word space counts as a gutter only if lines align with both of its edges.
  return is_space ? std::ranges::min(counts) : std::ranges::max(counts);
}

}  // namespace crnn::model
