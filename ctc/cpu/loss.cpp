#include "ctc/cpu/loss.h"

#include <atomic>
#include <cstring>
#include <memory>
#include <numeric>
#include <stdexcept>

#include "ctc/cpu/kernels.h"

namespace crnn::ctc::cpu {
namespace {

// What forward() leaves for backward(). W is `width`.
struct Workspace {
  std::int64_t width;
  Sample* samples;                   // [N]; after forward(), with their final status
  std::int64_t* order;               // [N]: the samples, costliest first
  std::int64_t* labels;              // [N, W]
  Softmax* softmax;                  // [N, T]
  FramePosterior* frame_posteriors;  // [N, T], with_gradient only
  float* label_posteriors;           // [N, T * W], with_gradient only

  Workspace(const Problem& problem, Arena& arena) : width(row_width(problem.label_capacity())) {
    const std::int64_t rows = problem.batch * problem.frames;
    samples = arena.take<Sample>(problem.batch);
    order = arena.take<std::int64_t>(problem.batch);
    labels = arena.take<std::int64_t>(problem.batch * width);
    softmax = arena.take<Softmax>(rows);
    frame_posteriors = arena.take<FramePosterior>(problem.with_gradient ? rows : 0);
    label_posteriors = arena.take<float>(problem.with_gradient ? rows * width : 0);
  }
};

const Kernels& choose_kernels(const std::string& instruction_set) {
  std::string names;
  for (const Kernels& kernels : available_kernels()) {
    if (instruction_set.empty() || instruction_set == kernels.instruction_set) return kernels;
    names += std::string(" ") + kernels.instruction_set;
  }
  throw std::invalid_argument("CTC loss: instruction set '" + instruction_set +
                              "' is not available here; these are:" + names);
}

void admit_samples(const Problem& problem, const Workspace& workspace) {
  std::int64_t start = 0;
  for (std::int64_t n = 0; n < problem.batch; ++n) {
    const Sample sample = admit(problem.input_lengths[n], problem.target_lengths[n]);
    workspace.samples[n] = sample;
    for (std::int64_t i = 0; i < row_width(sample.length); ++i) {
      workspace.labels[n * workspace.width + i] =
          i < sample.length ? problem.targets[start + i] : problem.blank;
    }
    start += problem.concatenated ? problem.target_lengths[n] : problem.target_extent;
  }
}

// With the costliest first, no thread is left alone with a long sample at the end.
void order_samples(const Problem& problem, const Workspace& workspace) {
  const auto cost = [&](std::int64_t n) {
    constexpr std::int64_t kLogitsPerPair = 4;  // Roughly, in time taken.
    const Sample& sample = workspace.samples[n];
    return sample.frames * (problem.classes + kLogitsPerPair * sample.length);
  };
  std::iota(workspace.order, workspace.order + problem.batch, 0);
  std::sort(workspace.order, workspace.order + problem.batch,
            [&](std::int64_t a, std::int64_t b) { return cost(a) > cost(b); });
}

SampleView view_of(const Problem& problem, const Workspace& workspace, std::int64_t n) {
  const std::int64_t bytes = bytes_of(problem.type);
  const std::int64_t first_posterior = problem.with_gradient ? n * problem.frames : 0;
  return {.sample = workspace.samples[n],
          .type = problem.type,
          .classes = problem.classes,
          .blank = problem.blank,
          .logits = static_cast<const std::byte*>(problem.logits) +
                    (problem.frames > 0 ? problem.strides.row(0, n) * bytes : 0),
          .frame_bytes = problem.strides.frame * bytes,
          .labels = workspace.labels + n * workspace.width,
          .softmax = workspace.softmax + n * problem.frames,
          .with_gradient = problem.with_gradient,
          .frame_posteriors = workspace.frame_posteriors + first_posterior,
          .label_posteriors = workspace.label_posteriors + first_posterior * workspace.width};
}

// Calls visit(n, memory) for every sample, where `memory` is `bytes` of the calling thread's own.
void for_each_sample(const Problem& problem, const Workspace& workspace, const Execution& execution,
                     std::size_t bytes, const std::function<void(std::int64_t, void*)>& visit) {
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };
  std::atomic<std::int64_t> next = 0;
  const auto worker = [&] {
    const auto memory = std::make_unique_for_overwrite<CacheLine[]>(bytes / sizeof(CacheLine) + 1);
    for (std::int64_t i = next++; i < problem.batch; i = next++) {
      visit(workspace.order[i], memory.get());
    }
  };
  if (execution.parallel_for && problem.batch > 1) {
    execution.parallel_for(problem.batch, worker);
  } else {
    worker();
  }
}

}  // namespace

std::vector<std::string> instruction_sets() {
  std::vector<std::string> names;
  for (const Kernels& kernels : available_kernels()) names.emplace_back(kernels.instruction_set);
  return names;
}

std::size_t workspace_bytes(const Problem& problem) {
  check_sizes(problem);
  return bytes_for<Workspace>(problem);
}

void forward(const Problem& problem, const Outputs& outputs, void* workspace,
             const Execution& execution) {
  check_labels(problem);
  const Kernels& kernels = choose_kernels(execution.instruction_set);
  Arena arena(workspace);
  const Workspace saved(problem, arena);
  admit_samples(problem, saved);
  order_samples(problem, saved);

  const auto visit = [&](std::int64_t n, void* memory) {
    Arena own(memory);
    const double log_likelihood = kernels.forward(view_of(problem, saved, n), {problem, own});
    const Outcome outcome = settle(saved.samples[n], log_likelihood, problem.zero_infinity);
    outputs.losses[n] = outcome.loss;
    outputs.status[n] = saved.samples[n].status = outcome.status;
  };
  for_each_sample(problem, saved, execution, bytes_for<Scratch>(problem), visit);

  if (problem.reduction == Reduction::none) return;
  double sum = 0;
  for (std::int64_t n = 0; n < problem.batch; ++n) {
    sum += static_cast<double>(outputs.losses[n]) / divisor(problem, saved.samples[n]);
  }
  *outputs.reduced = finish_reduction(problem, sum);
}

void backward(const Problem& problem, const Gradients& gradients, const void* workspace,
              const Execution& execution) {
  check_backward(problem);
  if (problem.frames == 0) return;
  const Kernels& kernels = choose_kernels(execution.instruction_set);
  Arena arena(const_cast<void*>(workspace));
  const Workspace saved(problem, arena);
  const std::int64_t bytes = bytes_of(problem.type);
  const std::int64_t frame_bytes = gradients.strides.frame * bytes;

  const auto visit = [&](std::int64_t n, void* rows) {
    const Sample& sample = saved.samples[n];
    std::byte* gradient =
        static_cast<std::byte*>(gradients.logits) + gradients.strides.row(0, n) * bytes;
    const auto fill = [&](std::int64_t begin, std::int64_t end, int byte) {
      for (std::int64_t t = begin; t < end; ++t) {
        std::memset(gradient + t * frame_bytes, byte, problem.classes * bytes);
      }
    };
    if (sample.status == Status::ok) {
      kernels.backward(view_of(problem, saved, n), gradient_scale(problem, gradients, sample, n),
                       gradient, frame_bytes, static_cast<float*>(rows));
    } else {
      // All bits set is a NaN in each of the three types.
      fill(0, sample.frames, sample.status == Status::not_finite ? 0xFF : 0);
    }
    fill(sample.frames, problem.frames, 0);
  };
  for_each_sample(problem, saved, execution, 2 * problem.classes * sizeof(float), visit);
}

}  // namespace crnn::ctc::cpu
