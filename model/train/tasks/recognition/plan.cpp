#include "model/train/tasks/recognition/plan.h"

#include <algorithm>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "model/distributed/gather.h"
#include "model/train/tasks/recognition/model_choice.h"
#include "model/train/tasks/recognition/recipe.h"

namespace crnn::model {
namespace {

/// About how many lines are looked at to learn their widths and characters.
constexpr int kSampleLines = 256;

}  // namespace

ReadOptions RecognitionPlan::read_options() const {
  ReadOptions reading;
  // The host waits for the GPU once per batch, so larger batches are faster. Inference needs less
  // than half the memory of training, so twice the training batch fits.
  if (loop.compute.on_gpu())
    reading.batch_size = std::max(reading.batch_size, 2 * loop.progress.batch_size);
  return reading;
}

RecognitionPlan make_plan(const TrainingOptions& options, Compute compute, RunData data,
                          const std::optional<Progress>& saved) {
  if (!compute.on_gpu() && !options.compute.precision) {
    compute.precision = choose_cpu_precision(data.spec.architecture, processor_has_bf16());
  }
  const data::Sampler stream(data.train, 1, options.seed);
  std::vector<data::Draw> sample = stream.first_draws(kSampleLines);
  const int cpu_batch_size = choose_cpu_batch_size(sample);
  const std::uint64_t unlabelled = data.unlabelled ? *data.unlabelled->size() : 0;
  const int automatic_batch_size =
      compute.on_gpu() ? choose_gpu_batch_size(cpu_batch_size, stream.epoch_size(), unlabelled)
                       : cpu_batch_size;

  Progress progress = saved.value_or(Progress());
  progress.data_fingerprint = data.fingerprint;
  progress.batch_size =
      options.train.batch_size.value_or(saved ? saved->batch_size : automatic_batch_size);
  progress.samples_per_step =
      samples_per_step(progress.batch_size, options.train.accumulate, compute.ranks->size());
  require_same_on_all_ranks(compute, progress);

  const double batch_ratio = static_cast<double>(progress.samples_per_step) / cpu_batch_size;
  const bool new_script =
      starts_from_built_in_base(options) && is_new_script(sample, data.spec.preprocessing);
  const double rate =
      choose_rate(options, compute.on_gpu() ? batch_ratio : 1, stream.epoch_size(), new_script);
  const double steps_per_epoch =
      static_cast<double>(stream.epoch_size()) / progress.samples_per_step;
  auto sampler =
      std::make_unique<data::Sampler>(data.train, progress.samples_per_step, options.seed);
  LoopOptions chosen = options.train;
  chosen.optimizer.lr = rate;
  chosen.optimizer.muon_fraction = choose_muon_fraction(options, stream.epoch_size(), new_script);
  chosen.optimizer.weight_decay = choose_weight_decay(options, rate, steps_per_epoch);
  const int loader_threads = options.data.workers.value_or(
      compute.on_gpu() ? compute.threads : std::max(1, compute.threads / 4));
  const bool has_final_fit = choose_final_fit(options, data.labels);
  LoopPlan loop{chosen,
                std::move(compute),
                Schedule(options.train, stream.epoch_size(), progress.samples_per_step,
                         has_final_fit ? 1.0 / (kStepsPerFinalStep + 1) : 0),
                progress,
                options.init.from,
                options.init.freeze,
                loader_threads};
  return {options,           std::move(loop), std::move(data), std::move(sampler),
          std::move(sample), has_final_fit};
}

}  // namespace crnn::model
