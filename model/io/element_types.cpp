#include "model/io/element_types.h"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

namespace crnn::model {
namespace {

template <typename Number>
Number load(const char* bytes) {
  Number value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

float from_double(const char* bytes) {
  return static_cast<float>(load<double>(bytes));
}

float from_bfloat16(const char* bytes) {
  return std::bit_cast<float>(std::uint32_t{load<std::uint16_t>(bytes)} << 16);
}

float from_half(const char* bytes) {
  const int bits = load<std::uint16_t>(bytes);
  const int exponent = (bits >> 10) & 0x1f;
  const int fraction = bits & 0x3ff;
  float magnitude = std::numeric_limits<float>::quiet_NaN();
  if (exponent == 0) {
    magnitude = std::ldexp(static_cast<float>(fraction), -24);
  } else if (exponent < 0x1f) {
    magnitude = std::ldexp(static_cast<float>(fraction + 0x400), exponent - 25);
  } else if (fraction == 0) {
    magnitude = std::numeric_limits<float>::infinity();
  }
  return (bits & 0x8000) != 0 ? -magnitude : magnitude;
}

constexpr auto kElementTypes = std::to_array<ElementType>({
    {"torch.FloatStorage", "F32", 4, load<float>},
    {"torch.DoubleStorage", "F64", 8, from_double},
    {"torch.HalfStorage", "F16", 2, from_half},
    {"torch.BFloat16Storage", "BF16", 2, from_bfloat16},
    {"torch.LongStorage", "I64", 8, nullptr},
    {"torch.IntStorage", "I32", 4, nullptr},
    {"torch.ShortStorage", "I16", 2, nullptr},
    {"torch.CharStorage", "I8", 1, nullptr},
    {"torch.ByteStorage", "U8", 1, nullptr},
    {"torch.BoolStorage", "BOOL", 1, nullptr},
});

}  // namespace

std::span<const ElementType> element_types() {
  return kElementTypes;
}

}  // namespace crnn::model
