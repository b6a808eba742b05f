#include "app/train/step/learner.h"

#include <algorithm>

#include <ATen/Context.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <c10/util/ScopeExit.h>

#include "app/train/step/device_batch.h"
#include "app/train/step/graph_cache.h"
#include "app/train/step/loss_scale.h"
#include "app/train/step/optimizer.h"
#include "app/train/step/parameters.h"
#include "ctc/torch/loss.h"
#include "data/base/input_error.h"
#include "model/backends/torch/forward.h"
#include "model/training_layers.h"

namespace crnn::app {
namespace {

constexpr const char* kLossScaleName = "loss_scale";

/// A graph cannot be captured on CUDA's default stream.
std::optional<c10::Stream> own_stream(at::Device device) {
  if (device.is_cpu()) return std::nullopt;
  return c10::impl::VirtualGuardImpl(device.type()).getStreamFromGlobalPool(device);
}

/// Until the result goes, cuDNN may compute fp32 in TF32, and times its kernels if `tune` is set.
/// These flags are the whole process's, and nothing reads while a step is queued.
auto set_cudnn_for_training(bool tune) {
  const auto set = [](bool tf32, bool benchmark) {
    at::globalContext().setAllowTF32CuDNN(tf32);
    at::globalContext().setBenchmarkCuDNN(benchmark);
  };
  set(true, tune);
  return c10::make_scope_exit([set] { set(false, false); });
}

}  // namespace

// `pass` and `update` are what a graph captures. They change tensors in place and nothing else, and
// read from the host nothing that varies between calls.
struct Learner::State {
  std::optional<c10::Stream> stream;
  model::Network network;
  LearnerOptions options;
  std::shared_ptr<Ranks> ranks;
  at::Device device;
  model::ForwardOptions forward;
  Parameters parameters;

  std::unique_ptr<Optimizer> optimizer = make_optimizer(parameters.trained(), options.optimizer);
  LossScale loss_scale{forward.precision == at::kHalf, device};
  /// The fused Adam takes its rate as a double on the CPU, and as a float on a GPU.
  at::Tensor lr =
      at::zeros({}, at::device(device).dtype(device.is_cpu() ? at::kDouble : at::kFloat));
  /// The first four members of StepTotals, and the last.
  at::Tensor totals = at::zeros({4}, at::device(device).dtype(at::kDouble));
  at::Tensor non_finite_in_a_row = at::zeros({}, totals.options());
  DeviceBatches batches{device};
  GraphCache pass_graphs{!device.is_cpu()};
  GraphCache update_graphs{!device.is_cpu()};

  /// Forward and backward. Adds the scaled gradients, the loss and the infeasible lines to the
  /// sums.
  /// `weight` is its number of lines over the mean of the step's passes.
  void pass(const DeviceBatch& batch, double weight) const {
    const model::Tensors& tensors = parameters.working();
    const model::NetworkOutput output =
        model::forward(network, tensors, model::normalized_images(batch.pixels), {}, forward);
    const at::Tensor frames =
        batch.target_lengths.new_full(batch.target_lengths.sizes(), output.logits.size(0));
    const auto ctc_loss = [&](const at::Tensor& logits) {
      return ctc::loss(logits, batch.targets, frames, batch.target_lengths,
                       {.zero_infinity = true});
    };

    const ctc::Loss main = ctc_loss(output.logits);
    at::Tensor total = main.value;
    if (network.auxiliary_head) {
      const at::Tensor logits =
          model::apply_linear(*network.auxiliary_head, tensors, output.features);
      total = total.add(ctc_loss(logits).value, options.auxiliary_weight);
    }
    const auto weighted = [&](const at::Tensor& loss) {
      return weight == 1 ? loss : loss.mul(weight);
    };
    parameters.add_gradients(weighted(total), loss_scale.factor());
    const at::Tensor infeasible = main.status.eq(static_cast<int>(ctc::Status::infeasible));
    parameters.outcome().add_(
        at::stack({weighted(main.value.detach()), infeasible.sum(at::kFloat)}));
  }

  /// Clips the sums of `passes` passes, and applies them unless one is not finite.
  void update(std::int64_t passes) const {
    const c10::NoGradGuard no_grad;
    const at::Tensor& gradients = parameters.gradients();
    const at::Tensor loss = parameters.outcome()[0].div(passes);
    const at::Tensor norm = gradients.norm();
    at::Tensor divisor = loss_scale.factor().mul(passes);
    if (const double clip = options.optimizer.clip; clip > 0) {
      divisor = divisor.maximum(norm.div(clip));
    }
    const at::Tensor finite =
        at::stack({loss, norm, parameters.statistics().sum()}).isfinite().all();
    const at::Tensor skipped = finite.logical_not();
    // A skipped step's gradients all become zero.
    gradients.div_(divisor.masked_fill(skipped, INFINITY)).nan_to_num_(0, 0, 0);
    const at::Tensor applied = finite.to(at::kFloat);
    decay_weights(parameters.trained(), options.optimizer.weight_decay.value_or(0), lr, applied);
    optimizer->step(lr, applied);

    const at::Tensor rescaled = loss_scale.update(skipped.logical_and(loss.isfinite()));
    const at::Tensor non_finite = skipped.logical_xor(rescaled).to(at::kFloat);
    totals.add_(
        at::stack({loss.masked_fill(skipped, 0), applied, non_finite, parameters.outcome()[1]}));
    non_finite_in_a_row.add_(non_finite).masked_fill_(finite, 0);
    parameters.finish_step(finite, ranks->size());
  }
};

Learner::Learner(const model::Network& network, const model::Weights& weights,
                 const LearnerOptions& options, const Compute& compute) {
  const at::Device device(compute.device);
  const std::optional<c10::Stream> stream = own_stream(device);
  const c10::OptionalStreamGuard guard(stream);
  const model::Network trained = model::with_training_layers(network, weights);
  const model::ForwardOptions forward{
      model::scalar_type(compute.precision),
      /*train_norms=*/std::ranges::count(options.frozen, model::Part::features) == 0};
  state_.reset(new State{stream, trained, options, compute.ranks, device, forward,
                         Parameters(trained, weights, options.frozen, device,
                                    {forward.precision, compute.fp32_lstms})});
}

Learner::~Learner() = default;

void Learner::step(std::span<const data::TrainingBatch> batches, double lr) {
  State& state = *state_;
  const c10::OptionalStreamGuard guard(state.stream);
  const auto restore = set_cudnn_for_training(state.options.tune_kernels);
  double lines = 0;
  for (const data::TrainingBatch& batch : batches)
    lines += static_cast<double>(batch.target_lengths.size());
  for (const data::TrainingBatch& batch : batches) {
    const double weight = static_cast<double>(batch.target_lengths.size() * batches.size()) / lines;
    const DeviceBatch on_device = state.batches.upload(batch);
    state.pass_graphs.run(on_device.shape(), [&] { state.pass(on_device, weight); });
  }
  state.parameters.sum_over(*state.ranks);
  state.lr.fill_(lr);
  const std::int64_t passes = std::ssize(batches) * state.ranks->size();
  state.update_graphs.run({passes}, [&] { state.update(passes); });
}

StepTotals Learner::take_totals() {
  const c10::OptionalStreamGuard guard(state_->stream);
  const at::Tensor sums = at::cat({state_->totals, state_->non_finite_in_a_row.view({1})}).cpu();
  state_->totals.zero_();
  const auto whole = [&](int index) { return sums[index].item<std::int64_t>(); };
  return {sums[0].item<double>(), whole(1), whole(2), whole(3), whole(4)};
}

model::Weights Learner::weights() const {
  const c10::OptionalStreamGuard guard(state_->stream);
  return model::to_weights(state_->parameters.values());
}

model::Weights Learner::optimizer_state() const {
  const c10::OptionalStreamGuard guard(state_->stream);
  model::Weights state = model::to_weights(state_->optimizer->state());
  state[kLossScaleName] = state_->loss_scale.save();
  return state;
}

void Learner::restore_optimizer_state(const model::Weights& state) {
  const auto same_layout = [](const auto& a, const auto& b) {
    return a.first == b.first && a.second.shape == b.second.shape;
  };
  if (!std::ranges::equal(state, optimizer_state(), same_layout)) {
    throw InputError("the saved optimiser state does not fit this config",
                     "resume with the train.optimizer and init.freeze that the run started with");
  }
  const c10::OptionalStreamGuard guard(state_->stream);
  const model::Tensors saved = model::to_tensors(state, state_->device);
  for (const auto& [name, tensor] : state_->optimizer->state()) tensor.copy_(saved.at(name));
  state_->loss_scale.restore(state.at(kLossScaleName));
}

}  // namespace crnn::app
