#pragma once

#include "data/system/random.h"
#include "model/evaluate/evaluate.h"
#include "model/train/tasks/recognition/plan.h"

// How a model pseudo-labels unlabelled lines, and which of those labels are trusted.

namespace crnn::model {

/// The geometric mean of the confidence over the characters, which does not penalise long lines.
double confidence_per_character(const ScoredLine& line);

/// A bonus for each class's logit, which is larger for classes that are rare in the training lines.
/// A model mistakes rare characters for common ones that look alike, and self-training would
/// reinforce that.
std::vector<float> rarity_bonus(const RecognitionPlan& plan);

/// Pseudo-labels this rank's shard of `lines`. Each line is read from a distorted copy, and dropped
/// if its confidence is low. The rest are read again from a second distorted copy.
///
/// A wrong prediction can be as confident as a right one, but it seldom repeats under another
/// distortion. So a line's confidence is lowered for each edit between its two predictions. Such a
/// line is ranked lower but not dropped: in handwriting nearly all lines differ somewhere, and the
/// better ones are still useful.
std::vector<ScoredLine> read_twice(const Reader& reader,
                                   const std::shared_ptr<const data::Source>& lines,
                                   const Compute& compute, data::Random random);

}  // namespace crnn::model
