#include "app/train/run/train.h"

#include <utility>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/library_host.h"
#include "app/runtime/libtorch.h"
#include "app/train/plan/default_base.h"
#include "app/train/plan/starting_weights.h"
#include "app/train/run/easyocr_files.h"
#include "app/train/run/messages.h"
#include "app/train/run/pseudo_labels.h"
#include "app/train/run/trainer.h"
#include "data/base/input_error.h"

namespace crnn::app {
namespace {

void require_same_model(const model::ModelSpec& now, const RunState& saved,
                        const RunFolder& folder) {
  if (now == saved.spec) return;
  throw InputError(
      folder.path().string() +
          ": the charset, text settings or preprocessing now differ from the saved "
          "run's",
      "restore them, or start a new run with init.from=" + folder.last_model().string());
}

/// A few labels lack characters that the other lines have, and that the base can read already.
void add_characters_of_unlabelled_lines(RunData& data, const Config& config,
                                        const model::Model* base, const RunState* saved,
                                        const Compute& compute) {
  if (!starts_from_built_in_base(config) || config.text.charset || config.init.head ||
      config.data.unlabelled.empty()) {
    return;
  }
  const Text own = data.spec.charset.characters();
  const Text all = saved != nullptr
                       ? data::merge_characters(saved->spec.charset.characters(), own)
                       : data::merge_characters(own, characters_read(*base, data, compute));
  data.spec.charset = data::Charset(all);
  data.spec.architecture.classes = data.spec.charset.classes();
  if (saved != nullptr || all == own) return;
  spdlog::info("the base reads {} more characters in the unlabelled lines, which are kept: {}",
               all.size() - own.size(), data::to_utf8(all.substr(own.size())));
}

LearnerOptions learner_options(const TrainingPlan& plan) {
  LearnerOptions options{plan.config.train.optimizer, plan.config.train.aux_weight,
                         plan.config.init.freeze};
  options.optimizer.weight_decay = plan.weight_decay;
  options.tune_kernels = plan.schedule.is_long();
  return options;
}

}  // namespace

int run_training(const Config& asked, bool resume, const std::shared_ptr<Ranks>& ranks) {
  RunFolder folder(asked, resume, ranks->leads());
  const Compute compute = start_compute(asked.compute, ranks, Work::training);

  const std::optional<RunState> saved = resume ? folder.load_state() : std::nullopt;
  const Config config =
      with_base_settled(asked, saved ? std::optional(saved->config) : std::nullopt);
  if (!saved && asked.init.from != config.init.from && starts_from_built_in_base(config)) {
    spdlog::info("starting from the built-in base model; init.from=none declines it");
  }
  std::optional<model::OpenedModel> base;
  if (!saved && !config.init.from.empty()) {
    base = model::open_model({config.init.from, config.init.charset, {}}, library_host());
  }
  const model::ModelSpec* earlier = saved ? &saved->spec : base ? &base->model.spec : nullptr;
  RunData data = load_run_data(config, earlier, compute,
                               saved ? saved->progress.split_unit : data::SplitUnit::page);
  add_characters_of_unlabelled_lines(data, config, base ? &base->model : nullptr,
                                     saved ? &*saved : nullptr, compute);
  if (saved) require_same_model(data.spec, *saved, folder);
  const TrainingPlan plan = make_plan(config, compute, std::move(data),
                                      saved ? std::optional(saved->progress) : std::nullopt);

  Learner learner(model::network_of(plan.data.spec.architecture),
                  saved ? saved->weights : starting_weights(plan, std::exchange(base, {})),
                  learner_options(plan), plan.compute);
  if (saved) learner.restore_optimizer_state(saved->optimizer);

  log_plan(plan);
  if (saved) log_changes(plan, *saved, folder);
  folder.open(config, plan.progress, saved ? saved->config : "");
  spdlog::info("{} {}",
               saved ? fmt::format("resuming at step {} in", plan.progress.step) : "writing to",
               folder.path().string());
  if (config.train.easyocr_files && !saved && ranks->leads())
    EasyOcrFiles(folder.path()).begin(plan);
  return run_training_loop(plan, learner, saved ? saved->teacher : Teacher(), folder);
}

}  // namespace crnn::app
