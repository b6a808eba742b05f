#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/sources/listing.h"
#include "model/read/reader.h"

// Finds the labels that are most likely wrong.

namespace crnn::model {

/// A model's prediction for a line, and how strongly it doubts the line's label.
struct Assessment {
  Text text;  ///< The model's prediction.
  /// The confidence of each character of `text`, from 0 to 1.
  std::vector<float> confidence = {};
  /// The label's CTC loss minus that of the likeliest other text, in nats. It is negative if the
  /// label is the likelier one.
  double suspicion = 0;
  std::string error = {};  ///< Why the image cannot be read. Nothing else is then set.
};

/// Reads the lines, and computes the suspicion of each one that has a label. `reader` must have
/// `keep_logits` set.
///
/// A model memorises its training lines, wrong labels included, but only for their exact pixels. So
/// the loss is averaged over the image and several distorted copies of it.
std::vector<Assessment> assess_lines(const Reader& reader,
                                     std::span<const data::Sample* const> lines, int threads);

struct Suspect {
  const data::Sample* line;
  Assessment assessment;
};

/// Assesses the labelled `lines`, and sorts them with the most suspicious label first. Lines whose
/// image cannot be read are left out.
std::vector<Suspect> rank_suspects(const Reader& reader, std::span<const data::Sample* const> lines,
                                   int threads, const Log& log, const data::OnProgress& progress);

}  // namespace crnn::model
