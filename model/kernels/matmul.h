#pragma once

#include <cstdint>

// A matrix product for a few rows at a time. A BLAS would repack the right-hand matrix at every
// call, which here costs as much as multiplying.

namespace crnn::model::kernels {

inline constexpr std::int64_t kPanel = 16;
/// The rows that are multiplied together.
inline constexpr std::int64_t kRowsAtOnce = 6;

/// A right-hand matrix, in panels of kPanel columns.
struct Panels {
  const float* data;
  std::int64_t row_stride;
  std::int64_t panel_stride;

  /// [columns / kPanel, rows, kPanel], which is the fastest.
  static Panels packed(const float* data, std::int64_t rows) {
    return {data, kPanel, rows * kPanel};
  }
  static Panels by_rows(const float* data, std::int64_t stride) { return {data, stride, kPanel}; }
};

/// result [rows, columns] = left [rows, depth] right [depth, columns]
struct Product {
  std::int64_t rows;
  std::int64_t columns;  ///< A multiple of kPanel.
  std::int64_t depth;
  const float* left;
  std::int64_t left_row_stride;
  std::int64_t left_column_stride = 1;
  Panels right;
  float* result;
  std::int64_t result_stride;
  bool add = false;  ///< Whether to add to `result` instead of overwriting it.
};

/// Runs on the calling thread. A row's result is bit-identical whatever the other rows are.
void multiply(const Product& product);

}  // namespace crnn::model::kernels
