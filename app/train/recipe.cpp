#include "app/train/recipe.h"

#include <algorithm>
#include <cmath>

namespace crnn {

int choose_batch_size(std::span<const Draw> survey, const Compute& compute) {
  // A CPU learns most in a given time from small batches, so they are sized by their frames.
  constexpr double kColumnsPerCpuBatch = 2000;
  double columns = 0;
  for (const Draw& draw : survey) columns += draw.source->expected_width(draw.index);
  const double mean_width = columns / static_cast<double>(survey.size());
  const int lines = std::clamp<int>(std::lround(kColumnsPerCpuBatch / mean_width), 4, 32);
  return compute.on_gpu() ? 4 * lines : lines;
}

Bf16Support processor_bf16_support() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("amx-bf16")) return Bf16Support::tiles;
  if (__builtin_cpu_supports("avx512bf16")) return Bf16Support::vectors;
#endif
  return Bf16Support::none;
}

Precision choose_cpu_precision(const Architecture& architecture, Bf16Support support) {
  // Vectors double the rate of direct convolutions. Winograd's in fp32 need a quarter of the
  // products, and no kernels made for each width, which on small networks wins by a tenth.
  constexpr int kLeastChannelsForVectors = 256;
  const bool pays =
      support == Bf16Support::tiles ||
      (support == Bf16Support::vectors && architecture.channels >= kLeastChannelsForVectors);
  return pays ? Precision::bf16 : Precision::fp32;
}

double choose_rate(const Config& config) {
  const OptimizerConfig& optimizer = config.train.optimizer;
  const bool fine_tuning = !config.init.from.empty();
  if (optimizer.lr) return *optimizer.lr;
  if (optimizer.kind == OptimizerKind::muon) return fine_tuning ? 2e-3 : 9e-3;
  return (optimizer.kind == OptimizerKind::adam ? 1e-3 : 1) / (fine_tuning ? 3 : 1);
}

double choose_weight_decay(const Config& config, double steps_per_epoch) {
  const OptimizerConfig& optimizer = config.train.optimizer;
  if (optimizer.weight_decay) return *optimizer.weight_decay;
  // A fine-tune must not forget its base.
  if (optimizer.kind != OptimizerKind::muon || !config.init.from.empty()) return 0.01;
  // A weight forgets in 1 / (rate x decay) steps. If that is a few epochs, it cannot hold on to
  // single lines, and on small data sets this helps more than dropout or harsher augmentation.
  constexpr double kEpochsRemembered = 5;
  constexpr double kLeast = 0.03;
  constexpr double kMost = 0.2;
  const double memory = choose_rate(config) * kEpochsRemembered * steps_per_epoch;
  return memory > 0 ? std::clamp(1 / memory, kLeast, kMost) : kLeast;
}

}  // namespace crnn
