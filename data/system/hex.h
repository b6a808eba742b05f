#pragma once

#include <charconv>
#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/format.h>

namespace crnn::data {

/// How files spell a fingerprint.
inline std::string to_hex(std::uint64_t number) {
  return fmt::format("{:016x}", number);
}

/// 0 if the text does not start with a hexadecimal number.
inline std::uint64_t from_hex(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, 16);
  return number;
}

}  // namespace crnn::data
