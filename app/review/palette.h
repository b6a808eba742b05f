#pragma once

#include <unordered_map>

#include "data/text/unicode.h"

namespace crnn::app {

/// The characters outside ASCII of a charset and of the data, which has them `counts` times. Those
/// of the data's main script come first, but the plain letters of its keyboard after its rare ones.
Text palette_of(TextView charset, const std::unordered_map<char32_t, std::size_t>& counts);

}  // namespace crnn::app
