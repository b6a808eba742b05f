#include "model/io/pth/globals.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>

#include "model/io/pth/faults.h"

namespace crnn::model::pth {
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
    {"torch.FloatStorage", 4, load<float>},
    {"torch.DoubleStorage", 8, from_double},
    {"torch.HalfStorage", 2, from_half},
    {"torch.BFloat16Storage", 2, from_bfloat16},
    {"torch.LongStorage", 8, nullptr},
    {"torch.IntStorage", 4, nullptr},
    {"torch.ShortStorage", 2, nullptr},
    {"torch.CharStorage", 1, nullptr},
    {"torch.ByteStorage", 1, nullptr},
    {"torch.BoolStorage", 1, nullptr},
});

constexpr auto kCallables = std::to_array<std::string_view>(
    {kOrderedDict, kRebuildTensor, kRebuildParameter, "torch.Size", "__builtin__.set"});

constexpr auto kQuantisedParts = std::to_array<std::string_view>(
    {"torch._utils._rebuild_qtensor", "torch.qint8", "torch.QInt8Storage", "torch.ScriptObject"});

}  // namespace

const ElementType* element_type(std::string_view name) {
  const auto found = std::ranges::find(kElementTypes, name, &ElementType::name);
  return found == kElementTypes.end() ? nullptr : &*found;
}

std::string_view allowed_global(std::string_view python_module, std::string_view name) {
  const std::string full = std::string(python_module) + "." + std::string(name);
  if (const ElementType* type = element_type(full)) return type->name;
  if (const auto found = std::ranges::find(kCallables, full); found != kCallables.end()) {
    return *found;
  }
  if (std::ranges::find(kQuantisedParts, full) != kQuantisedParts.end()) {
    throw InputError(
        "it is a quantised model (" + quote(full) + ")",
        "use the original .pth; easyocr.Reader quantises its copy unless given quantize=False");
  }
  throw InputError("it refers to the Python object " + quote(full) +
                       ", but only tensors and plain containers are read, not whole pickled models",
                   kSaveStateDict);
}

}  // namespace crnn::model::pth
