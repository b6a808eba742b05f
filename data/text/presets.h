#pragma once

#include <span>
#include <string_view>

#include "data/text/unicode.h"

namespace crnn::data {

struct CharsetPreset {
  std::string_view name;
  TextView characters;
};

/// Saved configs name these, so a preset's characters and their order never change.
std::span<const CharsetPreset> charset_presets();

}  // namespace crnn::data
