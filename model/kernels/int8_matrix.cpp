#include "model/kernels/int8_matrix.h"

#include <algorithm>
#include <cmath>

#include "model/kernels/activations.h"
#include "model/kernels/matmul.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace crnn::model::kernels {

std::vector<Int8Kernel> int8_kernels() {
  std::vector<Int8Kernel> kernels;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512vnni"))
    kernels.push_back({"AVX-512 VNNI", 255, multiply_avx512_vnni});
  if (__builtin_cpu_supports("avx2")) {
    unsigned features[4] = {};
    __get_cpuid_count(7, 1, &features[0], &features[1], &features[2], &features[3]);
    if ((features[0] & bit_AVXVNNI) != 0) kernels.push_back({"AVX-VNNI", 255, multiply_avx_vnni});
    kernels.push_back({"AVX2", 127, multiply_avx2});
  }
#endif
  kernels.push_back({"portable", 255, multiply_portably});
  return kernels;
}

Int8Matrix::Int8Matrix(std::span<const float> values, std::int64_t rows, const Int8Kernel& kernel)
    : kernel_(kernel), rows_(rows), bytes_(std::ssize(values) / kQuad) {
  auto* const bytes = reinterpret_cast<std::int8_t*>(bytes_.data());
  for (std::int64_t column = 0; column < std::ssize(values) / rows; ++column) {
    const std::span<const float> weights = values.subspan(column * rows, rows);
    float largest = 0;
    for (const float weight : weights) largest = std::max(largest, std::abs(weight));
    const float scale = std::isnormal(largest * kWeightStep) ? largest * kWeightStep : 1;
    std::int8_t* const first = bytes + column / kPanel * kPanel * rows + column % kPanel * kQuad;
    int sum = 0;
    for (std::int64_t row = 0; row < rows; ++row) {
      const auto byte = static_cast<std::int8_t>(std::lrint(weights[row] / scale));
      first[row / kQuad * kPanel * kQuad + row % kQuad] = byte;
      sum += byte;
    }
    scales_.push_back(scale);
    sums_.push_back(static_cast<float>(sum));
  }
}

Quantization Int8Matrix::quantization_for(std::span<const float> values) const {
  const auto [least, most] = range_with_zero(values);
  const auto levels = static_cast<float>(kernel_.largest_input);
  // Zero must fall on a byte, which can cost a level at one end.
  const float scale = (most - least) / (least < 0 ? levels - 1 : levels);
  if (!std::isnormal(scale)) return {1, 0};
  return {scale, std::ceil(-least / scale)};
}

void Int8Matrix::multiply(Int8Product product) const {
  product.columns = columns();
  product.right = reinterpret_cast<const std::int8_t*>(bytes_.data());
  product.column_scales = scales_.data();
  product.column_sums = sums_.data();
  kernel_.multiply(product);
}

}  // namespace crnn::model::kernels
