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

/// The kernels that this processor supports, the fastest first.
std::vector<Int8Kernel> int8_kernels();

/// The quantization step, as a fraction of the largest magnitude in a column. Each weight is a
/// whole number of steps, from -127 to 127.
inline constexpr float kWeightStep = 1.0F / 127;

/// A right-hand matrix in int8, with a scale for each column.
class Int8Matrix {
 public:
  /// `values` are [columns, rows]. The columns are a multiple of kPanel, and the rows of kQuad.
  Int8Matrix(std::span<const float> values, std::int64_t rows, const Int8Kernel& kernel);

  std::int64_t rows() const { return rows_; }
  std::int64_t columns() const { return std::ssize(scales_); }

  /// The finest quantization whose range covers `values` and zero. The number of values is a
  /// multiple of kPanel.
  Quantization quantization_for(std::span<const float> values) const;

  /// Fills in the product's `columns` and right-hand side from this matrix, and runs it.
  void multiply(Int8Product product) const;

 private:
  Int8Kernel kernel_;
  std::int64_t rows_;
  Buffer bytes_;
  std::vector<float> scales_;
  std::vector<float> sums_;
};

}  // namespace crnn::model::kernels
