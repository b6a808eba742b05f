#include "app/train/run.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/train/easyocr_files.h"
#include "app/train/messages.h"
#include "app/train/model_choice.h"
#include "app/train/recipe.h"
#include "app/train/starting_weights.h"
#include "app/train/trainer.h"
#include "data/io/input_error.h"

namespace crnn {
namespace {

/// About how many lines are looked at to learn their widths and characters.
constexpr int kSurveyLines = 256;
constexpr int kMaxLinesPerStep = 65'536;

void check_init(const InitConfig& init) {
  if (!init.from.empty() || (init.freeze.empty() && init.charset.empty())) return;
  throw InputError("init.freeze or init.charset is set, but there is no model to start from",
                   "set init.from (saved_model in EasyOCR's keys), or remove them");
}

/// Ranks that differed in any of this would hang, or add gradients that do not belong together.
void require_same_plan(const TrainingPlan& plan) {
  const std::string summary = fmt::format(
      "{}, data {:016x}, step {}, {} lines a step, {}",
      plan.compute.on_gpu() ? "GPU" : fmt::format("{} CPU threads", plan.compute.threads),
      plan.progress.data_fingerprint, plan.progress.step, plan.progress.lines_per_step,
      name_of(plan.compute.precision));
  const std::vector<std::string> all = plan.compute.ranks->gather(summary);
  const auto odd = std::ranges::find_if(all, [&](const auto& other) { return other != all[0]; });
  if (odd == all.end()) return;
  throw InputError(
      fmt::format("the ranks differ\n  rank 0: {}\n  rank {}: {}", all[0], odd - all.begin(), *odd),
      "give every machine the same files and kind of device, or set threads and precision");
}

}  // namespace

int run_training(const Config& config, bool resume, const std::shared_ptr<Ranks>& ranks) {
  check_init(config.init);
  RunFolder folder(config, resume, ranks->leads());
  Compute compute = start_compute(config.compute, ranks);

  const std::optional<RunState> saved = resume ? folder.load_state() : std::nullopt;
  std::optional<OpenedModel> base;
  if (!saved && !config.init.from.empty()) {
    base = open_model({config.init.from, config.init.charset, {}});
  }
  const ModelSpec* earlier = saved ? &saved->spec : base ? &base->model.spec : nullptr;
  RunData data = load_run_data(config, choose_spec(config, earlier), earlier, compute.threads);
  if (saved && data.spec != saved->spec) {
    throw InputError(
        folder.path().string() +
            ": the charset, text settings or preprocessing now "
            "differ from the saved run's",
        "restore them, or start a new run with init.from=" + folder.last_model().string());
  }

  if (!compute.on_gpu() && !config.compute.precision) {
    compute.precision = choose_cpu_precision(data.spec.architecture, processor_bf16_support());
  }
  const std::vector<Draw> survey = Sampler(data.train, 1, config.seed).survey(kSurveyLines);
  Progress progress = saved ? saved->progress : Progress();
  progress.data_fingerprint = data.fingerprint;
  progress.batch_size = config.train.batch_size.value_or(
      saved ? progress.batch_size : choose_batch_size(survey, compute));
  const std::int64_t lines =
      std::int64_t{progress.batch_size} * config.train.accumulate * ranks->size();
  if (lines > kMaxLinesPerStep) {
    throw InputError(
        fmt::format("a step would have {} lines, over the limit of {}", lines, kMaxLinesPerStep),
        "lower train.batch_size or train.accumulate");
  }
  progress.lines_per_step = static_cast<int>(lines);
  const Sampler sampler(data.train, progress.lines_per_step, config.seed);
  const Schedule schedule(config.train, sampler.epoch_size(), progress.lines_per_step);
  TrainConfig settled = config.train;
  settled.optimizer.weight_decay = choose_weight_decay(
      config, static_cast<double>(sampler.epoch_size()) / progress.lines_per_step);
  spdlog::debug("weight decay: {:.3g}", *settled.optimizer.weight_decay);
  Learner learner(
      data.spec.architecture,
      saved ? saved->weights
            : starting_weights(config, data.spec, std::exchange(base, {}), survey, compute),
      settled, config.init.freeze, compute);
  if (saved) learner.restore_optimizer_state(saved->optimizer);

  const TrainingPlan plan{config,  compute, std::move(data), schedule, choose_rate(config),
                          progress};
  log_plan(plan, sampler.epoch_size());
  if (saved) log_changes(plan, saved->progress, folder);
  require_same_plan(plan);
  folder.open(config, progress);
  spdlog::info("{} {}", saved ? fmt::format("resuming at step {} in", progress.step) : "writing to",
               folder.path().string());
  if (config.train.easyocr_files && !saved && ranks->leads()) {
    EasyOcrFiles(folder.path()).begin(config, plan.data, progress.batch_size, plan.peak_rate);
  }
  return train(plan, sampler, learner, folder);
}

}  // namespace crnn
