#include "model/kernels/general_product.h"

#include <algorithm>
#include <cstring>

#include "model/kernels/packed_matrix.h"

namespace crnn::model::kernels {
namespace {

using std::int64_t;

// Two panels of this depth stay in the first cache, and such a block of rows in the second.
constexpr int64_t kDepthAtOnce = 128;
constexpr int64_t kMostRowsInTask = 16 * kRowsAtOnce;

/// Writes [matrix.rows, kPanel], with zeros past the last column.
void pack_panel(MatrixView matrix, int64_t first, float* to) {
  const int64_t width = std::min(kPanel, matrix.columns - first);
  for (int64_t row = 0; row < matrix.rows; ++row, to += kPanel) {
    const float* from = matrix.at(row, first);
    if (width == kPanel && matrix.column_stride == 1) {
      std::memcpy(to, from, kPanel * sizeof(float));
    } else {
      for (int64_t i = 0; i < width; ++i) to[i] = from[i * matrix.column_stride];
      std::fill(to + width, to + kPanel, 0.0F);
    }
  }
}

/// A transposed block's columns lie far apart, where they would compete for a few cache sets.
MatrixView with_close_columns(MatrixView block, float* room) {
  if (block.row_stride != 1) return block;
  for (int64_t column = 0; column < block.columns; ++column) {
    std::copy_n(block.at(0, column), block.rows, room + column * block.rows);
  }
  return {room, block.rows, block.columns, 1, block.rows};
}

}  // namespace

void general_product(MatrixView left, MatrixView right, float* result, Threads threads) {
  const int64_t depth = right.rows;
  const int64_t columns = padded(right.columns);
  if (depth == 0 || left.rows == 0) {
    std::fill_n(result, left.rows * columns, 0.0F);
    return;
  }
  const Buffer panels(depth * columns);
  threads.run(columns / kPanel, [&](int64_t panel) {
    pack_panel(right, panel * kPanel, panels.data() + panel * depth * kPanel);
  });

  const int workers = threads.available();
  const int64_t tasks = divide_up(left.rows, kMostRowsInTask * workers) * workers;
  const int64_t length = divide_up(left.rows, tasks * kRowsAtOnce) * kRowsAtOnce;
  threads.run(divide_up(left.rows, length), [&](int64_t task) {
    const int64_t first = task * length;
    const int64_t rows = std::min(length, left.rows - first);
    const Buffer room(rows * kDepthAtOnce);
    for (int64_t k = 0; k < depth; k += kDepthAtOnce) {
      const MatrixView block =
          with_close_columns({left.at(first, k), rows, std::min(kDepthAtOnce, depth - k),
                              left.row_stride, left.column_stride},
                             room.data());
      multiply({.rows = rows,
                .columns = columns,
                .depth = block.columns,
                .left = block.data,
                .left_row_stride = block.row_stride,
                .left_column_stride = block.column_stride,
                .right = Panels::packed(panels.data() + k * kPanel, depth),
                .result = result + first * columns,
                .result_stride = columns,
                .add = k > 0});
    }
  });
}

}  // namespace crnn::model::kernels
