#pragma once

#include <span>
#include <vector>

#include "model/evaluate/assessment.h"

// Finds the labels that are most likely wrong.

namespace crnn::model {

struct Suspect {
  const data::Sample* line;
  Text text;    ///< The model's prediction, which is the label where it has learnt that by heart.
  Rival rival;  ///< The likeliest one, by the model and by the other labels.
};

/// Assesses the labelled `lines`, and sorts them with the most suspicious label first. Lines whose
/// image cannot be read are left out.
std::vector<Suspect> rank_suspects(const Reader& reader, std::span<const data::Sample* const> lines,
                                   int threads, const Log& log, const data::OnProgress& progress);

}  // namespace crnn::model
