#include "app/train/plan/plan.h"

#include <algorithm>

#include <fmt/format.h>

#include "app/runtime/gather.h"
#include "app/train/plan/recipe.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace {

/// About how many lines are looked at to learn their widths and characters.
constexpr int kSurveyLines = 256;
constexpr int kMaxLinesPerStep = 65'536;

int lines_per_step(int batch_size, int accumulate, int ranks) {
  const std::int64_t lines = std::int64_t{batch_size} * accumulate * ranks;
  if (lines <= kMaxLinesPerStep) return static_cast<int>(lines);
  throw InputError(
      fmt::format("a step would have {} lines, over the limit of {}", lines, kMaxLinesPerStep),
      "lower train.batch_size or train.accumulate");
}

/// Ranks that differed in any of this would hang, or add gradients that do not belong together.
void require_same_on_all_ranks(const Compute& compute, const Progress& progress) {
  const std::string summary =
      fmt::format("{}, data {:016x}, step {}, {} lines a step, {}",
                  compute.on_gpu() ? "GPU" : fmt::format("{} CPU threads", compute.threads),
                  progress.data_fingerprint, progress.step, progress.lines_per_step,
                  data::name_of(compute.precision));
  const std::vector<std::string> all = gather(*compute.ranks, summary);
  const auto odd = std::ranges::find_if(all, [&](const auto& other) { return other != all[0]; });
  if (odd == all.end()) return;
  throw InputError(
      fmt::format("the ranks differ\n  rank 0: {}\n  rank {}: {}", all[0], odd - all.begin(), *odd),
      "give every machine the same files and kind of device, or set threads and precision");
}

}  // namespace

model::ReadOptions TrainingPlan::read_options() const {
  model::ReadOptions options;
  // A card is waited for once a batch. Reading needs less than half the memory of training.
  if (compute.on_gpu()) options.batch_size = std::max(options.batch_size, 2 * progress.batch_size);
  return options;
}

TrainingPlan make_plan(const Config& config, Compute compute, RunData data,
                       const std::optional<Progress>& saved) {
  if (!compute.on_gpu() && !config.compute.precision) {
    compute.precision = choose_cpu_precision(data.spec.architecture, processor_has_bf16());
  }
  const data::Sampler stream(data.train, 1, config.seed);
  std::vector<data::Draw> survey = stream.survey(kSurveyLines);
  const int cpu_batch_size = choose_cpu_batch_size(survey);
  const std::uint64_t unlabelled = data.unlabelled ? *data.unlabelled->size() : 0;
  const int automatic_batch_size =
      compute.on_gpu() ? choose_gpu_batch_size(cpu_batch_size, stream.epoch_size(), unlabelled)
                       : cpu_batch_size;

  Progress progress = saved.value_or(Progress());
  progress.data_fingerprint = data.fingerprint;
  progress.batch_size =
      config.train.batch_size.value_or(saved ? saved->batch_size : automatic_batch_size);
  progress.lines_per_step =
      lines_per_step(progress.batch_size, config.train.accumulate, compute.ranks->size());
  require_same_on_all_ranks(compute, progress);

  const double batch_ratio = static_cast<double>(progress.lines_per_step) / cpu_batch_size;
  const double rate = choose_rate(config, compute.on_gpu() ? batch_ratio : 1, stream.epoch_size());
  const double steps_per_epoch = static_cast<double>(stream.epoch_size()) / progress.lines_per_step;
  auto sampler = std::make_unique<data::Sampler>(data.train, progress.lines_per_step, config.seed);
  return {config,
          std::move(compute),
          std::move(data),
          std::move(sampler),
          std::move(survey),
          Schedule(config.train, stream.epoch_size(), progress.lines_per_step),
          rate,
          choose_weight_decay(config, rate, steps_per_epoch),
          progress,
          saved && saved->data_fingerprint != progress.data_fingerprint};
}

}  // namespace crnn::app
