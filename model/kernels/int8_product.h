#pragma once

#include <cstdint>

// The product of unsigned and signed bytes, with its result in fp32. Files that are compiled for
// one instruction set include this, so it must have no code that another file could share.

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
  std::int64_t quantization_stride = {};  ///< 0 if the rows share one.
  const std::int8_t* right = {};          ///< [columns / kPanel, depth / kQuad, kPanel, kQuad]
  const float* column_scales = {};
  const float* column_sums = {};  ///< Of the bytes.
  const float* addend = {};       ///< May be `result`.
  std::int64_t addend_stride = {};
  float floor = {};
  float* result = {};
  std::int64_t result_stride = {};
};

// A row's result does not depend on the other rows, nor on which of these gives it, to the bit.
void multiply_avx512_vnni(const Int8Product& product);
void multiply_avx_vnni(const Int8Product& product);
/// `left` must be below 128, since a pair of products is added in 16 bits.
void multiply_avx2(const Int8Product& product);
void multiply_portably(const Int8Product& product);

}  // namespace crnn::model::kernels
