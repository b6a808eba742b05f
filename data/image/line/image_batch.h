#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "data/image/line/scale.h"

namespace crnn::data {

/// A batch of line images, each padded by repeating its last column.
struct ImageBatch {
  int height = 0;
  int width = 0;
  int channels = 0;
  std::vector<std::uint8_t> pixels;  ///< [lines, height, width, channels]
  std::vector<int> widths;           ///< [lines]: each line's width before the batch's padding.
};

/// Batch widths are multiples of this, because oneDNN and cuDNN prepare kernels for each shape.
inline constexpr int kWidthStep = 16;

/// Rounds `width` up to one of `per_doubling` evenly spaced widths between consecutive powers of
/// two. These widths are at least 2 * kWidthStep apart.
int round_up_width(int width, int per_doubling);

/// The batch is as wide as the widest line, rounded up to kWidthStep unless all are equal.
ImageBatch pack_images(std::span<const ScaledImage> images);

/// Groups the indices of `widths` into batches of like width, of at most `batch_size` lines.
/// Very wide lines get smaller batches, so that memory stays bounded.
std::vector<std::vector<std::size_t>> group_by_width(std::span<const int> widths, int batch_size);

}  // namespace crnn::data
