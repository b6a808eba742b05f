#pragma once

#include "model/train/callbacks.h"
#include "model/train/tasks/recognition/plan.h"

namespace crnn::model {

/// Trains a finished run's model a little further, on the held-out lines too. With few labels,
/// these are worth more to the model than to its score. `sources` has both kinds. Nothing if the
/// caller stops it.
std::optional<Weights> fit_on_all_lines(const RecognitionPlan& plan, const RunState& last,
                                        std::vector<data::WeightedSource> sources,
                                        const Callbacks& callbacks);

/// The training sources, and the held-out lines, which are drawn more often since they come late.
std::vector<data::WeightedSource> with_held_out_lines(const RunData& data);

}  // namespace crnn::model
