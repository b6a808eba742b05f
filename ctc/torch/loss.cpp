#include "ctc/torch/loss.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <c10/core/DeviceGuard.h>
#include <sys/mman.h>
#include <torch/csrc/autograd/custom_function.h>

#include "ctc/cpu/loss.h"
#include "ctc/torch/device.h"

namespace crnn::ctc {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

template <class... Parts>
void require(bool condition, const Parts&... parts) {
  if (!condition) throw std::invalid_argument(c10::str("CTC loss: ", parts...));
}

struct Labels {
  at::Tensor targets;
  at::Tensor input_lengths;
  at::Tensor target_lengths;

  bool on_host() const {
    return targets.is_cpu() && input_lengths.is_cpu() && target_lengths.is_cpu();
  }

  Labels contiguous() const {
    return {targets.contiguous(), input_lengths.contiguous(), target_lengths.contiguous()};
  }

  Labels to(at::Device device) const {
    const auto move = [&](const at::Tensor& tensor) {
      // An upload is ordered by the stream, whereas a download must end before it is read.
      return tensor.to(device, tensor.scalar_type(), /*non_blocking=*/!device.is_cpu());
    };
    return {move(targets), move(input_lengths), move(target_lengths)};
  }
};

void check_integers(const char* name, const at::Tensor& tensor) {
  require(tensor.defined(), name, " is undefined");
  require(tensor.scalar_type() == at::kInt || tensor.scalar_type() == at::kLong, name,
          " must be int32 or int64, not ", tensor.scalar_type());
}

void check_lengths(const char* name, const at::Tensor& lengths, std::int64_t batch) {
  check_integers(name, lengths);
  require(lengths.dim() == 1 && lengths.size(0) == batch, name, " must have shape [", batch,
          "], not ", lengths.sizes());
}

void check_arguments(const at::Tensor& logits, const Labels& labels, bool batch_first) {
  require(logits.defined(), "logits is undefined");
  require(logits.dim() == 3, "logits must have 3 dimensions, not shape ", logits.sizes());
  const at::ScalarType type = logits.scalar_type();
  require(type != at::kDouble,
          "logits are fp64, but the kernels compute in fp32 and would only seem that precise\n"
          "  convert them with .float(), or use PyTorch's ctc_loss where fp64 matters");
  require(type == at::kFloat || type == at::kBFloat16 || type == at::kHalf,
          "logits must be fp32, bf16 or fp16, not ", type);
  if (!logits.is_cpu()) device::require_kernels(logits.device());
  const std::int64_t batch = logits.size(batch_first ? 0 : 1);
  check_lengths("input_lengths", labels.input_lengths, batch);
  check_lengths("target_lengths", labels.target_lengths, batch);
  const at::Tensor& targets = labels.targets;
  check_integers("targets", targets);
  require(targets.dim() == 1 || (targets.dim() == 2 && targets.size(0) == batch),
          "targets must be concatenated or have shape [", batch, ", S], not ", targets.sizes());
}

Integers integers_of(const at::Tensor& tensor) {
  return {tensor.const_data_ptr(), tensor.scalar_type() == at::kLong};
}

void point_at(Problem& problem, const Labels& labels) {
  problem.targets = integers_of(labels.targets);
  problem.input_lengths = integers_of(labels.input_lengths);
  problem.target_lengths = integers_of(labels.target_lengths);
}

Strides strides_of(const at::Tensor& time_major) {
  return {time_major.stride(0), time_major.stride(1)};
}

void point_at(Problem& problem, const at::Tensor& logits) {
  problem.logits = logits.const_data_ptr();
  problem.strides = strides_of(logits);
}

// Exact where the lengths can be read without waiting for the GPU.
std::int64_t bound_target_length(const Labels& labels) {
  const std::int64_t extent = labels.targets.size(-1);
  if (!labels.target_lengths.is_cpu()) return extent;
  const Integers lengths = integers_of(labels.target_lengths);
  std::int64_t longest = 0;
  for (std::int64_t n = 0; n < labels.target_lengths.size(0); ++n) {
    if (lengths[n] < 0) return extent;  // So that the error quotes the real limit.
    longest = std::max(longest, lengths[n]);
  }
  return std::min(longest, extent);
}

Problem describe(const at::Tensor& logits, const Labels& labels, const LossOptions& options) {
  Problem problem;
  problem.frames = logits.size(0);
  problem.batch = logits.size(1);
  problem.classes = logits.size(2);
  if (logits.scalar_type() == at::kBFloat16) problem.type = Scalar::bf16;
  if (logits.scalar_type() == at::kHalf) problem.type = Scalar::fp16;
  problem.target_extent = labels.targets.size(-1);
  problem.concatenated = labels.targets.dim() == 1;
  problem.max_target_length = bound_target_length(labels);
  problem.blank = options.blank;
  problem.reduction = options.reduction;
  problem.zero_infinity = options.zero_infinity;
  problem.with_gradient = at::GradMode::is_enabled() && logits.requires_grad();
  point_at(problem, logits);
  point_at(problem, labels);
  return problem;
}

cpu::Execution on_torch_threads() {
  cpu::Execution execution;
  execution.parallel_for = [](std::int64_t at_most, const std::function<void()>& worker) {
    at::parallel_for(0, at_most, 1, [&](std::int64_t, std::int64_t) { worker(); });
  };
  return execution;
}

// Returns the workspace.
at::Tensor run_forward(const Problem& problem, const Outputs& outputs, at::Device device) {
  const auto allocate = [&](std::size_t bytes) {
    return at::empty({static_cast<std::int64_t>(bytes)}, at::device(device).dtype(at::kByte));
  };
  if (!device.is_cpu()) {
    at::Tensor workspace = allocate(device::workspace_bytes(problem));
    device::forward(problem, outputs, workspace.data_ptr());
    return workspace;
  }
  at::Tensor workspace = allocate(cpu::workspace_bytes(problem));
  cpu::forward(problem, outputs, workspace.data_ptr(), on_torch_threads());
  return workspace;
}

void run_backward(const Problem& problem, const Gradients& gradients, const at::Tensor& workspace) {
  if (!workspace.is_cpu()) return device::backward(problem, gradients, workspace.const_data_ptr());
  cpu::backward(problem, gradients, workspace.const_data_ptr(), on_torch_threads());
}

// By default malloc maps a large block afresh each time, and faulting it in 4 KiB at a time takes
// longer than the whole loss. This is only advice, so a refusal does not matter.
void prefer_huge_pages([[maybe_unused]] const at::Tensor& tensor) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  constexpr std::size_t kAlwaysMapped = std::size_t{32} << 20;  // glibc's largest threshold.
  void* start = tensor.data_ptr();
  std::size_t bytes = tensor.nbytes();
  if (!tensor.is_cpu() || bytes < kAlwaysMapped) return;
  std::align(kHugePage, kHugePage, start, bytes);
  madvise(start, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
#endif
}

// Dense, and in the logits' own order so that the layer before need not copy it.
at::Tensor allocate_gradient(const at::Tensor& logits) {
  const bool time_major = logits.stride(0) >= logits.stride(1);
  const at::Tensor gradient =
      at::empty({logits.size(time_major ? 0 : 1), logits.size(time_major ? 1 : 0), logits.size(2)},
                logits.options());
  prefer_huge_pages(gradient);
  return time_major ? gradient : gradient.transpose(0, 1);
}

struct SavedProblem : torch::CustomClassHolder {
  explicit SavedProblem(const Problem& saved) : problem(saved) {}
  Problem problem;
};

struct CtcLoss : torch::autograd::Function<CtcLoss> {
  static variable_list forward(AutogradContext* context, const at::Tensor& logits,
                               const Problem& problem) {
    const at::TensorOptions floats = logits.options().dtype(at::kFloat);
    const at::Tensor losses = at::empty({problem.batch}, floats);
    const at::Tensor value = problem.reduction == Reduction::none ? losses : at::empty({}, floats);
    const at::Tensor status = at::empty({problem.batch}, floats.dtype(at::kInt));
    const Outputs outputs{losses.data_ptr<float>(), static_cast<Status*>(status.data_ptr()),
                          value.data_ptr<float>()};
    const at::Tensor workspace = run_forward(problem, outputs, logits.device());

    context->mark_non_differentiable({status});
    context->set_materialize_grads(false);  // Or a zero gradient is made for the status.
    if (problem.with_gradient) {
      context->save_for_backward({logits, workspace});
      context->saved_data["problem"] =
          c10::IValue::make_capsule(c10::make_intrusive<SavedProblem>(problem));
    }
    return {value, status};
  }

  static variable_list backward(AutogradContext* context, const variable_list& output_gradients) {
    require(!at::GradMode::is_enabled(), "there is no second derivative, so no create_graph");
    if (!output_gradients[0].defined()) return {at::Tensor(), at::Tensor()};
    const variable_list saved = context->get_saved_variables();
    const at::Tensor& logits = saved[0];
    const c10::DeviceGuard guard(logits.device());
    Problem problem =
        static_cast<const SavedProblem&>(*context->saved_data["problem"].toCapsule()).problem;
    point_at(problem, logits);  // A saved-tensor hook may have moved them.

    const at::Tensor upstream = output_gradients[0].contiguous();
    const at::Tensor gradient = allocate_gradient(logits);
    run_backward(problem,
                 {upstream.const_data_ptr<float>(), gradient.data_ptr(), strides_of(gradient)},
                 saved[1]);
    return {gradient, at::Tensor()};
  }
};

}  // namespace

Loss loss(const at::Tensor& logits, const at::Tensor& targets, const at::Tensor& input_lengths,
          const at::Tensor& target_lengths, const LossOptions& options) {
  Labels labels{targets, input_lengths, target_lengths};
  check_arguments(logits, labels, options.batch_first);
  const c10::DeviceGuard guard(logits.device());

  at::Tensor time_major = logits.stride(2) == 1 ? logits : logits.contiguous();
  if (options.batch_first) time_major = time_major.transpose(0, 1);
  labels = labels.contiguous();
  Problem problem = describe(time_major, labels, options);
  if (!logits.is_cpu() && labels.on_host()) check_labels(problem);
  labels = labels.to(logits.device());
  point_at(problem, labels);

  const variable_list outputs = CtcLoss::apply(time_major, problem);
  return {outputs[0], outputs[1]};
}

}  // namespace crnn::ctc
