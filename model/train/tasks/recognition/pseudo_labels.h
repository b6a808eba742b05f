#pragma once

#include "data/system/random.h"
#include "model/evaluate/evaluate.h"
#include "model/train/tasks/recognition/plan.h"

// How a model gives text to unlabelled lines, and when that is to be believed.

namespace crnn::model {

/// The geometric mean, which does not count a line's length against it.
double confidence_per_character(const ScoredLine& line);
bool is_sure(const ScoredLine& line);

/// Those of its characters that `base` reads in a sample of the unlabelled lines, where it is sure.
Text characters_read(Model base, const RunData& data, const Compute& compute);

/// What to add to each class's logit, by how rare it is in the training lines. A model takes a
/// rare character for a common one that looks like it, and would teach itself to do so more.
std::vector<float> rarity_bonus(const RecognitionPlan& plan);

/// Those of this rank's shard of `lines` that are read surely from a distorted copy, with that
/// text. They are then read from a second copy.
///
/// A mistake can be as confident as the right text, but it seldom survives a change of shape. So a
/// line loses confidence for each character in which the second copy differs. That only ranks it:
/// in handwriting nearly all lines differ somewhere, and the better ones still teach.
std::vector<ScoredLine> read_twice(const Reader& reader,
                                   const std::shared_ptr<const data::Source>& lines,
                                   const Compute& compute, data::Random random);

}  // namespace crnn::model
