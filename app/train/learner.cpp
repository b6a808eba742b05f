#include "app/train/learner.h"

#include <algorithm>

#include <ATen/ops/_foreach_copy.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/zeros.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/GradMode.h>

#include "app/runtime/scalar_type.h"
#include "app/runtime/transfer.h"
#include "app/train/loss_scale.h"
#include "app/train/optimizer.h"
#include "ctc/torch/loss.h"
#include "data/io/input_error.h"
#include "model/network/network.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace {

constexpr const char* kLossScaleName = "loss_scale";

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

std::vector<at::Tensor> statistics_of(const Tensors& tensors) {
  std::vector<at::Tensor> statistics;
  for (const auto& [name, tensor] : tensors) {
    if (is_statistic(name)) statistics.push_back(tensor);
  }
  return statistics;
}

}  // namespace

struct Learner::State {
  Architecture architecture;
  TrainConfig config;
  at::Device device;
  std::shared_ptr<Ranks> ranks;
  ForwardOptions forward;
  Tensors tensors;
  Tensors parameters;

  Optimizer optimizer{parameters, config.optimizer};
  LossScale loss_scale{forward.precision == at::kHalf, device};
  Uploader uploader{device};
  std::vector<at::Tensor> statistics = statistics_of(tensors);
  /// A forward pass writes the norms' statistics before anyone knows whether the step is sound.
  at::Tensor sound_statistics = at::cat(statistics);
  /// The first four members of StepTotals, and the last.
  at::Tensor totals = at::zeros({4}, at::device(device).dtype(at::kDouble));
  at::Tensor non_finite_in_a_row = at::zeros({}, totals.options());

  /// Adds the scaled gradients to the parameters'. Gives [2]: the loss and the infeasible lines.
  at::Tensor differentiate(const TrainingBatch& batch) const {
    const ImageBatch& images = batch.images;
    const at::Tensor input = normalized_images(uploader.upload(view_bytes(
        images.pixels, {std::ssize(images.widths), images.height, images.width, images.channels})));
    const NetworkOutput output = run_network(architecture, tensors, input, images.widths, forward);
    const at::Tensor targets = uploader.pinned(at::tensor(batch.targets));
    const at::Tensor frames = uploader.pinned(at::tensor(output.frames));
    const at::Tensor lengths = uploader.pinned(at::tensor(batch.target_lengths));
    const auto loss_of = [&](const at::Tensor& logits) {
      return ctc::loss(logits, targets, frames, lengths, {.zero_infinity = true});
    };

    const ctc::Loss main = loss_of(output.logits);
    at::Tensor total = main.value;
    if (tensors.contains(std::string(kAuxiliaryHead) + ".weight")) {
      total = total.add(loss_of(apply_linear(tensors, kAuxiliaryHead, output.features)).value,
                        config.aux_weight);
    }
    total.mul(loss_scale.factor()).backward();
    const at::Tensor infeasible = main.status.eq(static_cast<int>(ctc::Status::infeasible));
    return at::stack({main.value.detach(), infeasible.sum(at::kFloat)});
  }

  /// Sums over the ranks, in one message, and gives the flat gradients, statistics and `outcome`.
  /// Each parameter's gradient becomes a view of the first.
  std::vector<at::Tensor> pool(const at::Tensor& outcome) const {
    std::vector<at::Tensor> parts;
    for (const auto& [name, parameter] : parameters) {
      parts.push_back(in_memory_order(parameter.grad()).flatten());
    }
    parts.insert(parts.end(), statistics.begin(), statistics.end());
    parts.push_back(outcome);
    const at::Tensor flat = at::cat(parts);
    sum_over_ranks(*ranks, flat);
    std::int64_t offset = 0;
    for (const auto& [name, parameter] : parameters) {
      parameter.mutable_grad() = flat.as_strided(parameter.sizes(), parameter.strides(), offset);
      offset += parameter.numel();
    }
    return flat.split_with_sizes({offset, sound_statistics.numel(), outcome.numel()});
  }

  void keep_statistics(const at::Tensor& pooled, const at::Tensor& sound) {
    sound_statistics = at::where(sound, pooled.div(ranks->size()), sound_statistics);
    std::vector<std::int64_t> sizes;
    sizes.reserve(statistics.size());
    for (const at::Tensor& statistic : statistics) sizes.push_back(statistic.numel());
    at::_foreach_copy_(statistics, sound_statistics.split_with_sizes(sizes));
  }

  void count(const at::Tensor& loss, const at::Tensor& infeasible, const at::Tensor& sound) const {
    const at::Tensor unsound = sound.logical_not();
    const at::Tensor rescaled = loss_scale.update(unsound.logical_and(loss.isfinite()));
    const at::Tensor non_finite = unsound.logical_xor(rescaled);
    totals.add_(at::stack({loss.masked_fill(unsound, 0), sound.to(at::kFloat),
                           non_finite.to(at::kFloat), infeasible}));
    non_finite_in_a_row.add_(non_finite).masked_fill_(sound, 0);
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
                         compute.ranks,
                         {scalar_type(compute.precision), train_norms},
                         tensors,
                         make_trainable(tensors, frozen)});
}

Learner::~Learner() = default;

void Learner::step(std::span<const TrainingBatch> batches, double lr) {
  State& state = *state_;
  const c10::DeviceGuard guard(state.device);
  for (const auto& [name, parameter] : state.parameters) parameter.mutable_grad().reset();
  at::Tensor outcome = state.differentiate(batches.front());
  for (const TrainingBatch& batch : batches.subspan(1)) outcome.add_(state.differentiate(batch));

  const c10::NoGradGuard no_grad;
  const std::vector<at::Tensor> pooled = state.pool(outcome);
  const at::Tensor& gradients = pooled[0];
  const at::Tensor& statistics = pooled[1];
  const std::int64_t passes = std::ssize(batches) * state.ranks->size();
  const at::Tensor loss = pooled[2][0].div(passes);

  at::Tensor divisor = state.loss_scale.factor().mul(passes);
  const at::Tensor norm = gradients.norm();
  if (const double clip = state.config.optimizer.clip; clip > 0) {
    divisor = divisor.maximum(norm.div(clip));
  }
  const at::Tensor sound = at::stack({loss, norm, statistics.sum()}).isfinite().all();
  // An unsound step's gradients all become zero.
  gradients.div_(divisor.masked_fill(sound.logical_not(), INFINITY)).nan_to_num_(0, 0, 0);
  state.optimizer.step(lr, sound.to(at::kFloat));
  state.keep_statistics(statistics, sound);
  state.count(loss, pooled[2][1], sound);
}

StepTotals Learner::take_totals() {
  const at::Tensor sums = at::cat({state_->totals, state_->non_finite_in_a_row.view({1})}).cpu();
  state_->totals.zero_();
  const auto whole = [&](int index) { return sums[index].item<std::int64_t>(); };
  return {sums[0].item<double>(), whole(1), whole(2), whole(3), whole(4)};
}

Weights Learner::weights() const {
  return to_weights(state_->tensors);
}

Weights Learner::optimizer_state() const {
  Weights state = to_weights(state_->optimizer.state());
  state[kLossScaleName] = to_array(state_->loss_scale.state());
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
  if (state_->loss_scale.enabled()) state_->loss_scale.state().copy_(saved.at(kLossScaleName));
}

}  // namespace crnn
