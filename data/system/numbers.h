#pragma once

#include <cstdint>
#include <string_view>

namespace crnn::data {

/// Reads unsigned integers from a file's bytes. A read past the end gives zero.
struct Numbers {
  std::string_view bytes;
  bool big_endian;

  std::uint64_t operator()(std::uint64_t offset, std::size_t length) const {
    if (offset > bytes.size() || length > bytes.size() - offset) return 0;
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < length; ++i) {
      value = value << 8 |
              static_cast<unsigned char>(bytes[offset + (big_endian ? i : length - 1 - i)]);
    }
    return value;
  }
};

}  // namespace crnn::data
