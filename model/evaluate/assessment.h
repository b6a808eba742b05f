#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/sources/listing.h"
#include "model/evaluate/label_evidence.h"
#include "model/read/reader.h"

namespace crnn::model {

/// Another text that a line may have.
struct Rival {
  Text text = {};
  double gain = 0;  ///< In nats. It is negative if the label is the likelier one.
};

/// A model's prediction for a line, and how strongly it doubts the line's label.
struct Assessment {
  Text text;  ///< The model's prediction.
  /// The confidence of each character of `text`, from 0 to 1.
  std::vector<float> confidence = {};
  Rival rival = {};         ///< The likeliest one. Its gain is the label's CTC loss minus its own.
  EditedLabel edited = {};  ///< The label in display order, and its likeliest edits.
  std::string error = {};   ///< Why the image cannot be read. Nothing else is then set.
};

/// Reads the lines, and finds a rival for each label. `reader` must have `keep_logits` set.
///
/// A model memorises its training lines, wrong labels included, but only for their exact pixels. So
/// the loss is averaged over the image and several distorted copies of it.
std::vector<Assessment> assess_lines(const Reader& reader,
                                     std::span<const data::Sample* const> lines, int threads,
                                     bool with_edits = false);

}  // namespace crnn::model
