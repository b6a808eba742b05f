#include "model/read/crowding.h"

#include "data/image/resize.h"

namespace crnn::model {

bool is_crowded(std::span<const ctc::Emission> emissions) {
  constexpr int kShortestRow = 5;  // Longer than an ellipsis.
  int row = 1;
  for (std::size_t i = 1; i < emissions.size() && row < kShortestRow; ++i) {
    const bool is_tight = emissions[i].label == emissions[i - 1].label &&
                          emissions[i].first_frame == emissions[i - 1].first_frame + 2;
    row = is_tight ? row + 1 : 1;
  }
  return row == kShortestRow;
}

std::optional<data::ScaledImage> widened(const data::ScaledImage& line, double factor,
                                         const data::Preprocessing& preprocessing) {
  const auto width = static_cast<int>(factor * line.pixels.width);
  const int padding = line.width - line.pixels.width;
  const int limit = preprocessing.max_width > 0 ? preprocessing.max_width : data::kMaxWidth;
  if (width + padding > limit) return std::nullopt;
  return data::ScaledImage{data::resize_bilinear(line.pixels, {width, line.pixels.height}),
                           width + padding, line.original, line.left, line.right};
}

}  // namespace crnn::model
