#pragma once

#include "data/text/unicode.h"

namespace crnn::data {

/// The order of a model's output. A network reads from left to right, so for `rtl` it is trained on
/// display order, and its output is put back in reading order.
enum class Direction { ltr, rtl };

/// How labels are written for one model. Training and the metrics both use this form.
struct TextSettings {
  Normalization normalize = Normalization::nfc;
  Direction direction = Direction::ltr;
  bool lowercase = false;
  /// Whether each word uses only one of Latin, Cyrillic and Greek, so that decoding may enforce it.
  bool one_script = false;

  bool operator==(const TextSettings&) const = default;
};

/// The label as the model spells it: trimmed and normalised, still in reading order.
Text canonical_label(TextView label, const TextSettings& settings);

/// Chooses the normalisation for a charset that has none stated: NFC, unless NFC could produce
/// characters outside the charset.
Normalization normalization_for(TextView characters);

}  // namespace crnn::data
