#pragma once

#include "app/train/plan/plan.h"
#include "model/read/open_model.h"

namespace crnn::app {

/// How many frames each class takes, at one for each character.
std::vector<double> count_classes(std::span<const data::Draw> survey, const model::ModelSpec& spec);

/// Fresh weights with their training layers, or the base's with a head for the plan's charset. Logs
/// what became of the head.
model::Weights starting_weights(const TrainingPlan& plan, std::optional<model::OpenedModel> base);

}  // namespace crnn::app
