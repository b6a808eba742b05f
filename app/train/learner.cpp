#include "app/train/learner.h"

#include <algorithm>
#include <cmath>

#include <ATen/ops/_foreach_copy.h>
#include <ATen/ops/_foreach_mul.h>
#include <ATen/ops/_foreach_norm.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/tensor.h>

#include "app/runtime/scalar_type.h"
#include "app/train/optimizer.h"
#include "ctc/torch/loss.h"
#include "data/io/input_error.h"
#include "model/network/network.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace {

constexpr const char* kLossScaleName = "loss_scale";

/// fp16 gradients underflow unless the loss is scaled up, by as much as does not overflow.
struct LossScale {
  static constexpr float kStepsToGrow = 1000;
  bool enabled = false;
  float factor = enabled ? 4096 : 1;
  float clean_steps = 0;

  void after_clean_step() {
    if (!enabled || ++clean_steps < kStepsToGrow) return;
    factor *= 2;
    clean_steps = 0;
  }

  /// False if the scale cannot be the cause.
  bool back_off() {
    if (factor <= 1) return false;
    factor /= 2;
    clean_steps = 0;
    return true;
  }
};

bool is_statistic(const std::string& name) {
  return name.ends_with(".running_mean") || name.ends_with(".running_var");
}

bool is_frozen(const std::string& name, const std::vector<Part>& frozen) {
  return std::ranges::any_of(frozen, [&](Part part) {
    return name.starts_with(part == Part::features ? "FeatureExtraction" : "SequenceModeling");
  });
}

Tensors make_trainable(const Tensors& tensors, const std::vector<Part>& frozen) {
  Tensors parameters;
  for (const auto& [name, tensor] : tensors) {
    if (!is_statistic(name) && !is_frozen(name, frozen)) parameters[name] = tensor.requires_grad_();
  }
  return parameters;
}

}  // namespace

struct Learner::State {
  Architecture architecture;
  TrainConfig config;
  at::Device device;
  ForwardOptions forward;
  LossScale loss_scale;
  Tensors tensors;
  Tensors parameters;
  Optimizer optimizer{parameters, config.optimizer};
  // A forward pass writes the norms' statistics before anyone knows whether the step is sound.
  std::vector<at::Tensor> statistics = {};
  std::vector<at::Tensor> sound_statistics = {};

  /// Leaves the scaled gradients on the parameters, and gives the main head's loss.
  ctc::Loss differentiate(const TrainingBatch& batch) const {
    const ImageBatch& images = batch.images;
    const at::Tensor input = normalized_images(
        images.pixels, {std::ssize(images.widths), images.height, images.width, images.channels},
        device);
    const NetworkOutput output = run_network(architecture, tensors, input, images.widths, forward);
    const at::Tensor targets = at::tensor(batch.targets);
    const at::Tensor frames = at::tensor(output.frames);
    const at::Tensor lengths = at::tensor(batch.target_lengths);
    const auto loss_of = [&](const at::Tensor& logits) {
      return ctc::loss(logits, targets, frames, lengths, {.zero_infinity = true});
    };

    ctc::Loss main = loss_of(output.logits);
    at::Tensor total = main.value;
    if (tensors.contains(std::string(kAuxiliaryHead) + ".weight")) {
      total = total.add(loss_of(apply_linear(tensors, kAuxiliaryHead, output.features)).value,
                        config.aux_weight);
    }
    for (const auto& [name, parameter] : parameters) parameter.mutable_grad().reset();
    total.mul(loss_scale.factor).backward();
    return main;
  }
};

Learner::Learner(const Architecture& architecture, const Weights& weights,
                 const TrainConfig& config, const std::vector<Part>& frozen,
                 const Compute& compute) {
  const at::Device device(compute.device);
  const Tensors tensors = to_tensors(weights, device);
  const bool train_norms = std::ranges::count(frozen, Part::features) == 0;
  state_.reset(new State{architecture,
                         config,
                         device,
                         {scalar_type(compute.precision), train_norms},
                         {compute.precision == Precision::fp16},
                         tensors,
                         make_trainable(tensors, frozen)});
  for (const auto& [name, tensor] : tensors) {
    if (!is_statistic(name)) continue;
    state_->statistics.push_back(tensor);
    state_->sound_statistics.push_back(tensor.clone());
  }
}

Learner::~Learner() = default;

StepResult Learner::step(const TrainingBatch& batch, double lr) {
  State& state = *state_;
  const ctc::Loss loss = state.differentiate(batch);
  std::vector<at::Tensor> gradients;
  for (const auto& [name, parameter] : state.parameters) gradients.push_back(parameter.grad());

  // One transfer brings the host all that it needs from this step.
  const at::Tensor report =
      at::stack({loss.value.detach(), at::stack(at::_foreach_norm(gradients)).norm(),
                 loss.status.ne(0).sum(at::kFloat)})
          .cpu();
  StepResult result{.loss = report[0].item<double>(), .infeasible = report[2].item<int>()};
  const double norm = report[1].item<double>() / state.loss_scale.factor;
  if (!std::isfinite(result.loss) || !std::isfinite(norm)) {
    at::_foreach_copy_(state.statistics, state.sound_statistics);
    const bool rescaled = std::isfinite(result.loss) && state.loss_scale.back_off();
    result.outcome = rescaled ? StepResult::Outcome::rescaled : StepResult::Outcome::non_finite;
    return result;
  }

  const double clip = state.config.optimizer.clip;
  const double factor = (clip > 0 && norm > clip ? clip / norm : 1) / state.loss_scale.factor;
  if (factor != 1) at::_foreach_mul_(gradients, factor);
  state.optimizer.step(lr);
  state.loss_scale.after_clean_step();
  at::_foreach_copy_(state.sound_statistics, state.statistics);
  return result;
}

Weights Learner::weights() const {
  return to_weights(state_->tensors);
}

Weights Learner::optimizer_state() const {
  Weights state = to_weights(state_->optimizer.state());
  state[kLossScaleName] = {{2}, {state_->loss_scale.factor, state_->loss_scale.clean_steps}};
  return state;
}

void Learner::restore_optimizer_state(const Weights& state) {
  const auto same_layout = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.shape == b.second.shape;
  };
  if (!std::ranges::equal(state, optimizer_state(), same_layout)) {
    throw InputError("the saved optimiser state does not fit this config",
                     "resume with the train.optimizer and init.freeze that the run started with");
  }
  const Tensors saved = to_tensors(state, state_->device);
  for (const auto& [name, tensor] : state_->optimizer.state()) tensor.copy_(saved.at(name));
  if (state_->loss_scale.enabled) {
    state_->loss_scale.factor = state.at(kLossScaleName).values[0];
    state_->loss_scale.clean_steps = state.at(kLossScaleName).values[1];
  }
}

}  // namespace crnn
