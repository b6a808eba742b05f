#pragma once

#include <string>

namespace crnn::data {

/// For messages: `'Ё' (U+0401) CYRILLIC CAPITAL LETTER IO`. A character that has no shape of its
/// own is not shown.
std::string describe(char32_t c);

}  // namespace crnn::data
