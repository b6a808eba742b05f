#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "data/text/text_settings.h"

namespace crnn::data {

/// How an enum is spelled in configs and model files: a function `enum_names(Enum)` gives the names
/// in the order of the values.
template <typename... Names>
constexpr auto names(Names... spellings) {
  return std::array<std::string_view, sizeof...(Names)>{spellings...};
}

constexpr auto enum_names(Normalization) {
  return names("nfc", "nfd", "none");
}
constexpr auto enum_names(Direction) {
  return names("ltr", "rtl");
}

template <typename Enum>
std::string name_of(Enum value) {
  return std::string(enum_names(value)[static_cast<std::size_t>(value)]);
}

template <typename Enum>
std::optional<Enum> enum_named(std::string_view name) {
  int value = 0;
  for (const std::string_view candidate : enum_names(Enum{})) {
    if (candidate == name) return static_cast<Enum>(value);
    ++value;
  }
  return std::nullopt;
}

}  // namespace crnn::data
