#include "data/text/text_settings.h"

#include <algorithm>

namespace crnn::data {

Text canonical_label(TextView label, const TextSettings& settings) {
  label = trim(label);
  return normalize(settings.lowercase ? to_lower(label) : Text(label), settings.normalize);
}

Normalization normalization_for(TextView characters) {
  const bool stable = std::ranges::all_of(characters, [](char32_t c) {
    return !is_mark(c) && normalize(Text(1, c), Normalization::nfc) == Text(1, c);
  });
  return stable ? Normalization::nfc : Normalization::none;
}

}  // namespace crnn::data
