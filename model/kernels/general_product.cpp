#include "model/kernels/general_product.h"

#include <algorithm>
#include <cstring>

#include "model/kernels/packed_matrix.h"

namespace crnn::model::kernels {
namespace {

using std::int64_t;

// Two panels of this depth fit in the L1 cache, and a block of this many rows in the L2.
constexpr int64_t kDepthAtOnce = 128;
constexpr int64_t kMostRowsInTask = 16 * kRowsAtOnce;

/// The compiler's own vector, which every target has.
using Quad = float __attribute__((vector_size(16)));

/// Copies a block of 4x4, with its rows as columns.
void transpose_block(const float* from, int64_t from_stride, float* to, int64_t to_stride) {
  Quad rows[4];
  for (int i = 0; i < 4; ++i) std::memcpy(&rows[i], from + i * from_stride, sizeof(Quad));
  // Interleaving rows that are two apart, twice over, transposes the block.
  for (int round = 0; round < 2; ++round) {
    const Quad zipped[] = {__builtin_shufflevector(rows[0], rows[2], 0, 4, 1, 5),
                           __builtin_shufflevector(rows[0], rows[2], 2, 6, 3, 7),
                           __builtin_shufflevector(rows[1], rows[3], 0, 4, 1, 5),
                           __builtin_shufflevector(rows[1], rows[3], 2, 6, 3, 7)};
    for (int i = 0; i < 4; ++i) rows[i] = zipped[i];
  }
  for (int i = 0; i < 4; ++i) std::memcpy(to + i * to_stride, &rows[i], sizeof(Quad));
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

void pack_panel(MatrixView matrix, int64_t first, float* to) {
  const int64_t width = std::min(kPanel, matrix.columns - first);
  int64_t row = 0;
  if (width == kPanel && matrix.row_stride == 1) {
    for (; row + 4 <= matrix.rows; row += 4, to += 4 * kPanel) {
      for (int64_t i = 0; i < kPanel; i += 4) {
        transpose_block(matrix.at(row, first + i), matrix.column_stride, to + i, kPanel);
      }
    }
  }
  for (; row < matrix.rows; ++row, to += kPanel) {
    const float* from = matrix.at(row, first);
    if (width == kPanel && matrix.column_stride == 1) {
      std::memcpy(to, from, kPanel * sizeof(float));
    } else {
      for (int64_t i = 0; i < width; ++i) to[i] = from[i * matrix.column_stride];
      std::fill(to + width, to + kPanel, 0.0F);
    }
  }
}

void symmetric_product(MatrixView left, MatrixView right, float* result) {
  // AVX-512 needs two panels to fill its registers.
  constexpr int64_t kColumnsAtOnce = 2 * kPanel;
  const int64_t side = left.rows;
  const int64_t depth = right.rows;
  const Buffer panels(depth * kColumnsAtOnce);
  for (int64_t first = 0; first < side; first += kColumnsAtOnce) {
    const int64_t end = std::min(side, first + kColumnsAtOnce);
    for (int64_t column = first; column < end; column += kPanel) {
      pack_panel(right, column, panels.data() + (column - first) * depth);
    }
    multiply({.rows = end,
              .columns = end - first,
              .depth = depth,
              .left = left.data,
              .left_row_stride = left.row_stride,
              .left_column_stride = left.column_stride,
              .right = Panels::packed(panels.data(), depth),
              .result = result + first,
              .result_stride = side});
    for (int64_t row = 0; row < first; row += 4) {
      for (int64_t column = first; column < end; column += 4) {
        transpose_block(result + row * side + column, side, result + column * side + row, side);
      }
    }
  }
}

void general_product(MatrixView left, MatrixView right, float* result, Threads threads) {
  const int64_t depth = right.rows;
  const int64_t columns = padded(right.columns);
  if (depth == 0 || left.rows == 0) {
    std::fill_n(result, left.rows * columns, 0.0F);
    return;
  }
  const Buffer panels(depth * columns);
  // A few rows at a time, so that the processor can fetch them ahead.
  constexpr int64_t kRowsToPack = 32;
  threads.run(divide_up(depth, kRowsToPack), [&](int64_t task) {
    const int64_t first = task * kRowsToPack;
    MatrixView rows = right;
    rows.data = right.at(first, 0);
    rows.rows = std::min(kRowsToPack, depth - first);
    for (int64_t column = 0; column < columns; column += kPanel) {
      pack_panel(rows, column, panels.data() + column * depth + first * kPanel);
    }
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
