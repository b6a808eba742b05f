#pragma once

#include "model/read/open_model.h"
#include "model/train/tasks/recognition/plan.h"

namespace crnn::model {

/// Estimates how many frames each class takes in `sample`. Each character counts as one frame, and
/// all other frames as blanks.
std::vector<double> count_classes(std::span<const data::Draw> sample, const ModelSpec& spec);

/// Random weights with their training layers, or the base model's weights with the head adapted to
/// the plan's charset. Logs how the head changed.
Weights starting_weights(const RecognitionPlan& plan, std::optional<OpenedModel> base,
                         const Log& log);

}  // namespace crnn::model
