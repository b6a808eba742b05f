#pragma once

#include "model/kernels/threads.h"

// A general matrix product. LibTorch's own calls MKL, which does not use AVX-512 on AMD's
// processors.

namespace crnn::model::kernels {

/// A strided view of a matrix in the caller's memory.
struct MatrixView {
  const float* data;
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t row_stride;
  std::int64_t column_stride;

  const float* at(std::int64_t row, std::int64_t column) const {
    return data + row * row_stride + column * column_stride;
  }
};

/// Writes [left.rows, padded(right.columns)]. The result does not depend on the threads.
void general_product(MatrixView left, MatrixView right, float* result, Threads threads);

/// Like `general_product` on one thread, for a result that is known to be symmetric. Only the
/// entries up to the diagonal are multiplied out. The result's side is a multiple of kPanel.
void symmetric_product(MatrixView left, MatrixView right, float* result);

/// Writes the panel of kPanel columns from `first` on, [matrix.rows, kPanel], with zeros past the
/// last column.
void pack_panel(MatrixView matrix, std::int64_t first, float* to);

}  // namespace crnn::model::kernels
