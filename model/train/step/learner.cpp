#include "model/train/step/learner.h"

#include <algorithm>

#include <ATen/Context.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>
#include <c10/core/StreamGuard.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <c10/util/ScopeExit.h>

#include "data/system/input_error.h"
#include "model/backends/torch/forward.h"
#include "model/graph/training_layers.h"
#include "model/train/optim/optimizer.h"
#include "model/train/step/cuda_graph_cache.h"
#include "model/train/step/device_batch.h"
#include "model/train/step/loss.h"
#include "model/train/step/loss_scale.h"
#include "model/train/step/parameters.h"

namespace crnn::model {
namespace {

constexpr const char* kLossScaleName = "loss_scale";

/// A graph cannot be captured on CUDA's default stream.
std::optional<c10::Stream> own_stream(at::Device device) {
  if (device.is_cpu()) return std::nullopt;
  return c10::impl::VirtualGuardImpl(device.type()).getStreamFromGlobalPool(device);
}

/// Until the returned guard is destroyed, cuDNN may use TF32 for fp32, and benchmarks its kernels
/// if `tune` is set. The flags are global to the process, which is safe because no inference runs
/// while a step is being queued.
auto set_cudnn_for_training(bool tune) {
  const auto set = [](bool tf32, bool benchmark) {
    at::globalContext().setAllowTF32CuDNN(tf32);
    at::globalContext().setBenchmarkCuDNN(benchmark);
  };
  set(true, tune);
  return c10::make_scope_exit([set] { set(false, false); });
}

}  // namespace

// `pass` and `update` are captured in CUDA graphs. So they may only change tensors in place, and
// must not depend on host values that vary between calls.
struct Learner::State {
  std::optional<c10::Stream> stream;
  Network network;
  LearnerOptions options;
  std::shared_ptr<Ranks> ranks;
  at::Device device;
  ForwardOptions forward;
  Parameters parameters;

  std::unique_ptr<Optimizer> optimizer = make_optimizer(parameters.trained(), options.optimizer);
  LossScale loss_scale{forward.precision == at::kHalf, device};
  /// The fused Adam takes its rate as a double on the CPU, and as a float on a GPU.
  at::Tensor lr =
      at::zeros({}, at::device(device).dtype(device.is_cpu() ? at::kDouble : at::kFloat));
  /// The first four members of StepTotals, in order. The fifth is the next tensor.
  at::Tensor totals = at::zeros({4}, at::device(device).dtype(at::kDouble));
  at::Tensor non_finite_in_a_row = at::zeros({}, totals.options());
  DeviceBatches batches{device};
  CudaGraphCache pass_graphs{!device.is_cpu(), options.log};
  CudaGraphCache update_graphs{!device.is_cpu(), options.log};

  /// One forward and backward pass. It accumulates the scaled gradients, the loss and the count of
  /// infeasible samples. `weight` is this batch's size divided by the mean size of the step's
  /// batches.
  void pass(const DeviceBatch& batch, double weight) const {
    const Tensors& tensors = parameters.working();
    const NetworkOutput output =
        model::forward(network, tensors, normalized_images(batch.pixels), {}, forward);
    const Loss::Value loss = options.loss->compute({network, tensors, output, batch.targets});
    const auto weighted = [&](const at::Tensor& value) {
      return weight == 1 ? value : value.mul(weight);
    };
    parameters.add_gradients(weighted(loss.total), loss_scale.factor());

    parameters.outcome().add_(at::stack({weighted(loss.reported.detach()), loss.infeasible}));
  }

  /// Averages the gradients accumulated over `passes` passes, clips them and applies them. The step
  /// is skipped if the loss, a gradient or a batch-norm statistic is not finite.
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

Learner::Learner(const Network& network, const Weights& weights, const LearnerOptions& options,
                 const Compute& compute) {
  const at::Device device(compute.device);
  const std::optional<c10::Stream> stream = own_stream(device);
  const c10::OptionalStreamGuard guard(stream);
  const Network trained = with_training_layers(network, weights);
  const ForwardOptions forward{
      scalar_type(compute.precision),
      /*train_norms=*/std::ranges::count(options.frozen, Part::features) == 0};
  state_.reset(new State{stream, trained, options, compute.ranks, device, forward,
                         Parameters(trained, weights, options.frozen, device,
                                    {forward.precision, compute.fp32_lstms})});
}

Learner::~Learner() = default;

void Learner::step(std::span<const Batch> batches, double lr) {
  State& state = *state_;
  const c10::OptionalStreamGuard guard(state.stream);
  const auto restore = set_cudnn_for_training(state.options.tune_kernels);
  double samples = 0;
  for (const Batch& batch : batches) samples += static_cast<double>(batch.size());
  for (const Batch& batch : batches) {
    const double weight = static_cast<double>(batch.size() * batches.size()) / samples;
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

Weights Learner::weights() const {
  const c10::OptionalStreamGuard guard(state_->stream);
  return to_weights(state_->parameters.values());
}

Weights Learner::optimizer_state() const {
  const c10::OptionalStreamGuard guard(state_->stream);
  Weights state = to_weights(state_->optimizer->state());
  state[kLossScaleName] = state_->loss_scale.save();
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
  const c10::OptionalStreamGuard guard(state_->stream);
  const Tensors saved = to_tensors(state, state_->device);
  for (const auto& [name, tensor] : state_->optimizer->state()) tensor.copy_(saved.at(name));
  state_->loss_scale.restore(state.at(kLossScaleName));
}

}  // namespace crnn::model
