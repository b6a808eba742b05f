#include "app/train/run/messages.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/config/native.h"
#include "app/runtime/progress_bar.h"
#include "data/base/input_error.h"
#include "data/text/text_file.h"

namespace crnn::app {
namespace {

void warn_of_overlap(const RunData& data) {
  if (data.overlap == 0) return;
  spdlog::warn("{} validation image(s) are also in the training data, so the scores are too good",
               data.overlap);
}

void log_config_changes(const Config& config, const std::string& saved,
                        const std::filesystem::path& file) {
  Config before;
  try {
    apply_yaml(before, saved.empty() ? data::read_text_file(file) : saved, file.string());
  } catch (const InputError& error) {
    return spdlog::warn("the config cannot be compared with the saved one: {}", error.what());
  }
  before.output = config.output;
  for (const ConfigChange& change : find_changes(before, config)) {
    spdlog::warn("the config has changed: {}: {} -> {}", change.key, change.before, change.after);
  }
}

}  // namespace

void log_plan(const TrainingPlan& plan) {
  const std::uint64_t epoch_size = plan.sampler->epoch_size();
  const model::ModelSpec& spec = plan.data.spec;
  const Progress& progress = plan.progress;
  std::uint64_t val_lines = 0;
  for (const auto& source : plan.data.val) val_lines += *source->size();
  spdlog::info("data: {} training lines, {} validation lines",
               epoch_size > 0 ? std::to_string(epoch_size) : "endless", val_lines);
  if (plan.data.unlabelled)
    spdlog::info("data: {} unlabelled lines", *plan.data.unlabelled->size());
  warn_of_overlap(plan.data);
  spdlog::info("model: {}, height {}{}, {} channels, {} hidden, {} classes",
               data::name_of(spec.architecture.family), spec.preprocessing.height,
               spec.preprocessing.normalize ? " with normalised lines" : "",
               spec.architecture.channels, spec.architecture.hidden, spec.charset.classes());
  spdlog::debug("weight decay: {:.3g}", plan.weight_decay);
  spdlog::debug("charset: {}", data::to_utf8(spec.charset.characters()));
  spdlog::info("training for {} in batches of {}, with {} at {:g}, on {} in {} with {} threads",
               plan.schedule.describe(), progress.batch_size,
               data::name_of(plan.config.train.optimizer.kind), plan.peak_rate, plan.compute.device,
               data::name_of(plan.compute.precision), plan.compute.threads);
  if (progress.lines_per_step == progress.batch_size) return;
  spdlog::info("a step learns from {} lines: {} batch(es) on each of {} rank(s)",
               progress.lines_per_step, plan.config.train.accumulate, plan.compute.ranks->size());
}

void log_changes(const TrainingPlan& plan, const RunState& state, const RunFolder& folder) {
  const Progress& saved = state.progress;
  log_config_changes(plan.config, state.config, folder.config_file());
  if (plan.data_changed) {
    spdlog::warn(
        "the data has changed: images or labels differ from the saved run's, so its "
        "scores may not compare with the new ones");
  }
  if (plan.progress.lines_per_step != saved.lines_per_step) {
    spdlog::warn("a step now has {} lines and had {}, so the data comes in another order",
                 plan.progress.lines_per_step, saved.lines_per_step);
  }
  const double spent =
      plan.schedule.progress(saved.step, saved.seconds + saved.validation_duration);
  if (spent >= 1) {
    return spdlog::info("the budget is spent; raise train.epochs, steps or minutes to train on");
  }
  spdlog::info("schedule: {:.0f}% of {} is spent, and the rate goes on from {:.2g}", 100 * spent,
               plan.schedule.describe(),
               plan.peak_rate * plan.schedule.rate_factor(saved.step, saved.seconds));
}

void log_validation(const Progress& progress, const Evaluation& evaluation,
                    std::optional<double> loss) {
  std::string text =
      fmt::format("step {}, {}: {}{}{}", progress.step, clock_time(progress.seconds),
                  loss ? fmt::format("loss {:.3f}, ", *loss) : "", describe(evaluation.scores),
                  progress.best_step == progress.step ? " (best)" : "");
  for (const ScoredLine& line : evaluation.examples()) {
    text += fmt::format("\n  label: {}\n  read:  {}", data::to_utf8(line.label),
                        data::to_utf8(line.prediction));
  }
  spdlog::info("{}", text);
}

void warn_of_stall(std::int64_t step, const std::string& symptom) {
  spdlog::warn(
      "after {} steps {}\n  likely causes: labels that do not match their images (see crnn check "
      "--picture), images of several lines, a wrong text.direction, or a rate far too low or high "
      "(train.optimizer=muon with train.lr=auto is a safe start)",
      step, symptom);
}

void log_summary(const TrainingPlan& plan, const Progress& progress, double seconds_waiting,
                 const RunFolder& folder) {
  const double seconds = progress.seconds - plan.progress.seconds;
  const auto lines =
      static_cast<double>(progress.step - plan.progress.step) * progress.lines_per_step;
  spdlog::info("done: {} steps in {}, {:.1f} lines/s, {:.1f}% of the time waiting for data",
               progress.step, clock_time(progress.seconds), lines / seconds,
               100 * seconds_waiting / seconds);
  warn_of_overlap(plan.data);
  if (plan.data.rejected > 0) {
    spdlog::warn("{} sample(s) were left out; train.log lists them", plan.data.rejected);
  }
  if (progress.skipped_steps > 0) {
    spdlog::warn("{} step(s) were skipped as not finite", progress.skipped_steps);
  }
  if (progress.infeasible_lines > 0) {
    spdlog::warn(
        "{} line(s) had too few frames for their labels, and taught nothing; raise model.max_width",
        progress.infeasible_lines);
  }
  if (progress.base_cer >= 0 && progress.last_cer > progress.base_cer) {
    spdlog::warn(
        "the fine-tune ended worse than its base: CER {:.2f}%, against {:.2f}% at step 0\n  "
        "try a lower train.lr, init.freeze=features, or more data",
        100 * progress.last_cer, 100 * progress.base_cer);
  }
  spdlog::info("best CER {:.2f}%, at step {}: {}", 100 * progress.best_cer, progress.best_step,
               folder.best_model().string());
}

}  // namespace crnn::app
