#pragma once

#include <string_view>

#include "data/text/unicode.h"

namespace crnn::data {

/// The characters of a charset preset. Throws InputError, which lists the presets.
TextView preset_named(std::string_view name);

/// Throws InputError if `typed` is only the names of presets, which was hardly meant letter by
/// letter.
void refuse_bare_preset_names(std::string_view typed, const std::string& remedy);

struct CharacterSet {
  Text listed;    ///< Those that were typed one by one.
  Text included;  ///< Those of presets and ranges.
};

/// Reads characters, among which `{latin}` is a preset and `{A-Z}` a range. Throws InputError for
/// what looks like either but lacks its braces.
CharacterSet parse_character_set(const std::string& typed);

}  // namespace crnn::data
