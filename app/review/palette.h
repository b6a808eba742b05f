#pragma once

#include <unordered_map>

#include "data/text/unicode.h"

namespace crnn::app {

/// The non-ASCII characters of the charset and of the data, for the on-screen palette. `counts`
/// says how often each occurs in the data. The data's main script comes first, and within it the
/// letters that a standard keyboard has come last.
Text palette_of(TextView charset, const std::unordered_map<char32_t, std::size_t>& counts);

}  // namespace crnn::app
