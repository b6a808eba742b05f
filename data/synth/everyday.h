#pragma once

#include <functional>

#include "data/system/random.h"
#include "data/text/unicode.h"

// The lines of receipts, forms, screens and tables of contents, which no book's prose has.

namespace crnn::data {

/// Supplies the words for an everyday line. Each word has only letters, or is empty.
struct WordSupply {
  std::function<Text()> any;
  std::function<Text()> ascii;
};

/// Numbers, prices, dates, addresses, URLs or codes, with or without a few words beside them.
Text everyday_line(const WordSupply& words, Random& random);

/// Converts to upper case. Greek loses its accents, as it does in print.
Text in_capitals(TextView text);

/// With a capital at the start of each word.
Text capitalized(TextView text);

}  // namespace crnn::data
