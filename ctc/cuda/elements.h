// The logits' three types. The conversions are spelled out, rather than taken from CUDA's headers,
// so that the tests run the very same ones on the CPU. Narrowing rounds to nearest, ties to even.
#pragma once

#include <cstdint>

#include "ctc/portable.h"

namespace crnn::ctc::cuda {

struct Fp32 {
  float value;

  CRNN_HOST_DEVICE static Fp32 from(float value) { return {value}; }
  CRNN_HOST_DEVICE float widen() const { return value; }
};

struct Bf16 {
  std::uint16_t bits;

  CRNN_HOST_DEVICE static Bf16 from(float value) {
    const auto word = same_bits<std::uint32_t>(value);
    if ((word & 0x7FFFFFFF) > 0x7F800000) return {0x7FFF};  // NaN
    return {static_cast<std::uint16_t>((word + 0x7FFF + ((word >> 16) & 1)) >> 16)};
  }

  CRNN_HOST_DEVICE float widen() const {
    return same_bits<float>(static_cast<std::uint32_t>(bits) << 16);
  }
};

struct Fp16 {
  static constexpr std::uint32_t kRebias = (127 - 15) << 23;

  std::uint16_t bits;

  CRNN_HOST_DEVICE static Fp16 from(float value) {
    const auto word = same_bits<std::uint32_t>(value);
    const std::uint32_t size = word & 0x7FFFFFFF;
    std::uint32_t half = (size - kRebias + 0xFFF + ((size >> 13) & 1)) >> 13;
    // Under 2^-14 it is subnormal, in steps of 2^-24, which is also the spacing of floats at 0.5.
    if (size < 0x38800000) half = same_bits<std::uint32_t>(same_bits<float>(size) + 0.5F) & 0x7FF;
    if (size >= 0x47800000) half = 0x7C00;  // From 2^16 up: infinity.
    if (size > 0x7F800000) half = 0x7FFF;   // NaN
    return {static_cast<std::uint16_t>(((word >> 16) & 0x8000) | half)};
  }

  CRNN_HOST_DEVICE float widen() const {
    const std::uint32_t size = bits & 0x7FFF;
    // Infinity and NaN need the top exponent, which a second rebias reaches.
    float value = same_bits<float>((size << 13) + (size >= 0x7C00 ? 2 * kRebias : kRebias));
    if (size < 0x400) value = static_cast<float>(size) * 0x1p-24F;
    return (bits & 0x8000) != 0 ? -value : value;
  }
};

}  // namespace crnn::ctc::cuda
