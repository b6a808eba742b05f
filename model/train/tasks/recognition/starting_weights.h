#pragma once

#include "model/read/open_model.h"
#include "model/train/tasks/recognition/plan.h"

namespace crnn::model {

/// How many frames each class takes, at one for each character.
std::vector<double> count_classes(std::span<const data::Draw> sample, const ModelSpec& spec);

/// Fresh weights with their training layers, or the base's with a head for the plan's charset. Logs
/// what became of the head.
Weights starting_weights(const RecognitionPlan& plan, std::optional<OpenedModel> base,
                         const Log& log);

}  // namespace crnn::model
