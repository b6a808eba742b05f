#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <string_view>

#include "model/io/pth/faults.h"

namespace crnn::model::pth {

static_assert(std::endian::native == std::endian::little, "numbers are copied as they are stored");

/// A bounds-checked cursor over a buffer.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }

  std::string_view take(std::uint64_t count) {
    if (count > rest_.size()) damaged("it ends too early");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <typename Number>
  Number number() {
    std::array<char, sizeof(Number)> bytes{};
    take(bytes.size()).copy(bytes.data(), bytes.size());
    return std::bit_cast<Number>(bytes);
  }

  /// Reads a length of type `Count`, and then that many bytes.
  template <typename Count>
  std::string_view counted() {
    return take(number<Count>());
  }

  /// Reads a line, and returns it without its line feed.
  std::string_view line() {
    const std::string_view text = take(rest_.find('\n'));
    take(1);
    return text;
  }

 private:
  std::string_view rest_;
};

}  // namespace crnn::model::pth
