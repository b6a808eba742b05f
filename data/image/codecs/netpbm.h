#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string_view>

namespace crnn::data {

/// Takes the next number, of at most `digits` digits, off the front of a Netpbm file's text.
/// Returns UINT64_MAX at the end of the text.
inline std::uint64_t take_netpbm_number(std::string_view& text, std::size_t digits = 19) {
  while (!text.empty() && (text.front() < '0' || text.front() > '9')) {
    text.remove_prefix(text.front() == '#' ? std::min(text.find_first_of("\r\n"), text.size()) : 1);
  }
  std::uint64_t number = UINT64_MAX;
  text = {std::from_chars(text.begin(), text.substr(0, digits).end(), number).ptr, text.end()};
  return number;
}

}  // namespace crnn::data
