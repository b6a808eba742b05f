#pragma once

#include <string_view>

#include "data/text/unicode.h"

namespace crnn::data {

/// The letters, small and capital, of languages such as `fr,de`. Each has its code of two or three
/// letters, and perhaps its script, as in `sr-Latn`. Throws InputError.
Text letters_of_languages(std::string_view codes);

}  // namespace crnn::data
