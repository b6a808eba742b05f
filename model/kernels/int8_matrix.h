#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "model/kernels/buffer.h"
#include "model/kernels/int8_product.h"

namespace crnn::model::kernels {

struct Int8Kernel {
  std::string_view name;
  int largest_input;
  void (*multiply)(const Int8Product&);
};

/// Those that this processor runs, the fastest first.
std::vector<Int8Kernel> int8_kernels();

/// Weights are whole multiples, from -127 to 127, of this share of their column's largest.
inline constexpr float kWeightStep = 1.0F / 127;

/// A right-hand matrix in int8, with a scale for each column.
class Int8Matrix {
 public:
  /// `values` are [columns, rows]. The columns are a multiple of kPanel, and the rows of kQuad.
  Int8Matrix(std::span<const float> values, std::int64_t rows, const Int8Kernel& kernel);

  std::int64_t rows() const { return rows_; }
  std::int64_t columns() const { return std::ssize(scales_); }

  /// The finest quantization that holds `values`, and zero. They are a multiple of kPanel.
  Quantization quantization_for(std::span<const float> values) const;

  /// Supplies the product's columns and its right side.
  void multiply(Int8Product product) const;

 private:
  Int8Kernel kernel_;
  std::int64_t rows_;
  Buffer bytes_;
  std::vector<float> scales_;
  std::vector<float> sums_;
};

}  // namespace crnn::model::kernels
