#pragma once

#include <span>
#include <string>
#include <vector>

#include "data/sources/listing.h"
#include "model/read/reader.h"

// Finds the labels that are most likely wrong.

namespace crnn::model {

/// What a model makes of a line and of its label.
struct Assessment {
  Text text;  ///< Its reading.
  /// For each character of that, from 0 to 1.
  std::vector<float> confidence = {};
  /// By how many nats the likeliest other text beats the label. Below 0 the label wins.
  double suspicion = 0;
  std::string error = {};  ///< Why the image cannot be read. Nothing else is then set.
};

/// Reads the lines, and weighs the labels of those that have one. `reader` must keep logits.
///
/// A model knows its training lines by heart, wrong labels included, but that memory is tied to
/// their exact pixels. So a label is weighed on several distorted copies as well.
std::vector<Assessment> assess_lines(const Reader& reader,
                                     std::span<const data::Sample* const> lines, int threads);

struct Suspect {
  const data::Sample* line;
  Assessment assessment;
};

/// Every one of the labelled `lines` that can be read, the likeliest to be wrong first.
std::vector<Suspect> rank_suspects(const Reader& reader, std::span<const data::Sample* const> lines,
                                   int threads, const Log& log, const data::OnProgress& progress);

}  // namespace crnn::model
