#pragma once

#include "data/text/unicode.h"
#include "model/graph/weights.h"

namespace crnn::model {

/// A character as the network gave it: in display order, and not normalised.
struct ReadCharacter {
  char32_t character = 0;
  float confidence = 0;
  int x = 0;  ///< Its horizontal position in the original image, in pixels.
};

struct Alternative {
  Text text;
  double confidence = 0;
  double score = 0;  ///< What the beam ranks by, in nats.
};

struct Reading {
  Text text;             ///< In reading order, and in the model's normal form.
  float confidence = 0;  ///< The network's probability of the text, over all its alignments.
  /// The chance that the text is right, if the model is calibrated.
  std::optional<float> calibrated_confidence;
  std::vector<ReadCharacter> characters;
  std::vector<Alternative> alternatives;  ///< Best first, only if several were asked for.
  /// Whether it has a row of equal characters, such as a dot leader, with no frame to spare.
  bool is_crowded = false;
  bool is_typed = false;  ///< Whether the text was given, and only its characters were placed.
  Array logits;           ///< [frames, classes], only if they were asked for.
};

}  // namespace crnn::model
