#pragma once

#include "model/kernels/buffer.h"
#include "model/kernels/general_product.h"
#include "model/kernels/matmul.h"

namespace crnn::model::kernels {

/// The multiple of kPanel that `columns` are padded to.
constexpr std::int64_t padded(std::int64_t columns) {
  return divide_up(columns, kPanel) * kPanel;
}

/// A right-hand matrix in the layout that `multiply` reads fastest.
class PackedMatrix {
 public:
  /// Takes each value from `value_at(row, column)`. `columns` is a multiple of kPanel.
  PackedMatrix(std::int64_t rows, std::int64_t columns, const auto& value_at)
      : rows_(rows), columns_(columns), values_(rows * columns) {
    float* to = values_.data();
    for (std::int64_t first = 0; first < columns; first += kPanel) {
      for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t i = 0; i < kPanel; ++i) *to++ = value_at(row, first + i);
      }
    }
  }

  explicit PackedMatrix(MatrixView matrix)
      : rows_(matrix.rows), columns_(matrix.columns), values_(rows_ * columns_) {
    for (std::int64_t first = 0; first < columns_; first += kPanel) {
      pack_panel(matrix, first, values_.data() + first * rows_);
    }
  }

  std::int64_t rows() const { return rows_; }
  std::int64_t columns() const { return columns_; }

  /// Adds `count` rows of `left` times this matrix to as many rows of `result`.
  void add_product(const float* left, std::int64_t left_stride, std::int64_t count, float* result,
                   std::int64_t result_stride) const {
    multiply({.rows = count,
              .columns = columns_,
              .depth = rows_,
              .left = left,
              .left_row_stride = left_stride,
              .right = Panels::packed(values_.data(), rows_),
              .result = result,
              .result_stride = result_stride,
              .add = true});
  }

 private:
  std::int64_t rows_;
  std::int64_t columns_;
  Buffer values_;
};

}  // namespace crnn::model::kernels
