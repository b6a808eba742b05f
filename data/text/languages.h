#pragma once

#include <string_view>

#include "data/text/unicode.h"

namespace crnn::data {

/// The lower-case and capital letters of languages such as `fr,de`. Each language is given by its
/// two- or three-letter code, optionally with a script, as in `sr-Latn`. Throws InputError.
Text letters_of_languages(std::string_view codes);

/// For each script, takes the language that has the most of the letters of `text`, or the smallest
/// of several such. Returns those languages' lower-case and capital letters.
Text letters_of_likeliest_languages(TextView text);

}  // namespace crnn::data
