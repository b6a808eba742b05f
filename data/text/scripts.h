#pragma once

#include <optional>

#include "data/text/unicode.h"

// Latin, Cyrillic and Greek share the shapes of many letters. This code avoids ICU, so that the
// reading library can use it.

namespace crnn::data {

enum class Script { latin, cyrillic, greek };
inline constexpr Script kScripts[] = {Script::latin, Script::cyrillic, Script::greek};

/// Returns nothing if `c` is not a letter of one of these three scripts.
std::optional<Script> script_of_letter(char32_t c);

/// The letter of `script` that looks the same as `c`, a letter of another script.
std::optional<char32_t> homoglyph_in(Script script, char32_t c);

/// The digit that a Cyrillic or Greek letter looks the same as.
std::optional<char32_t> digit_like(char32_t c);

/// The letters of `characters` whose script `text` uses, and all those that are not letters. Empty
/// if `text` has none of the three scripts.
Text in_scripts_of(TextView text, TextView characters);

/// Whether a run of letters in `text` has two of these scripts.
bool mixes_scripts(TextView text);

}  // namespace crnn::data
