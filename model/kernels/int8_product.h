#pragma once

#include <cstdint>

// The matrix product of unsigned and signed bytes, with its result in fp32. Files that are compiled
// for a specific instruction set include this header. It must therefore define no inline code, or
// the linker could pick a copy that the processor cannot run.

namespace crnn::model::kernels {

/// A value is `scale * (byte - zero)`.
struct Quantization {
  float scale;
  float zero;
};

/// The bytes of a row that one instruction multiplies and adds up.
inline constexpr std::int64_t kQuad = 4;

/// result [rows, columns] = max(floor, left [rows, depth] right [depth, columns] + addend)
///
/// A row of `left` lies in segments, as the rows of a convolution's window do.
struct Int8Product {
  std::int64_t rows = {};
  std::int64_t columns = {};  ///< A multiple of kPanel.
  std::int64_t segments = 1;
  std::int64_t segment_length = {};  ///< A multiple of kQuad.
  const std::uint8_t* left = {};
  std::int64_t left_row_stride = {};
  std::int64_t left_segment_stride = {};
  const Quantization* quantization = {};
  std::int64_t quantization_stride = {};  ///< 0 if all rows have the same quantization.
  const std::int8_t* right = {};          ///< [columns / kPanel, depth / kQuad, kPanel, kQuad]
  const float* column_scales = {};
  const float* column_sums = {};  ///< The sum of each column's bytes.
  const float* addend = {};       ///< May be `result`.
  std::int64_t addend_stride = {};
  float floor = {};
  float* result = {};
  std::int64_t result_stride = {};
};

// These all give bit-identical results, and a row's result does not depend on the other rows.
void multiply_avx512_vnni(const Int8Product& product);
void multiply_avx_vnni(const Int8Product& product);
/// `left` must be below 128, since a pair of products is added in 16 bits.
void multiply_avx2(const Int8Product& product);
void multiply_portably(const Int8Product& product);

}  // namespace crnn::model::kernels
