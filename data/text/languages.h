#pragma once

#include <string_view>

#include "data/text/unicode.h"

namespace crnn::data {

/// The lower-case and capital letters of languages such as `fr,de`. Each language is given by its
/// two- or three-letter code, optionally with a script, as in `sr-Latn`. Throws InputError.
Text letters_of_languages(std::string_view codes);

}  // namespace crnn::data
