#include "model/train/trainer.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/output_file.h"
#include "data/system/prefetcher.h"
#include "data/text/strings.h"
#include "model/device/out_of_memory.h"
#include "model/distributed/gather.h"
#include "model/graph/training_layers.h"
#include "model/train/loop_messages.h"

namespace crnn::model {
namespace {

using Clock = std::chrono::steady_clock;
using BatchStream = data::Prefetcher<std::vector<Batch>>;

constexpr int kStepsPerRecord = 25;
constexpr int kMaxNonFiniteInARow = 10;
constexpr const char* kDivergedRemedy =
    "\n  the saved models and state are from before that; lower train.lr, or set precision=fp32";

Learner make_learner(const Task& task, const LoopPlan& plan, const Weights& weights,
                     const Log& log) {
  return {task.network(),
          weights,
          {task.loss(), plan.options.optimizer, plan.frozen, plan.schedule.is_long(), log},
          plan.compute};
}

std::string memory_remedy(const std::vector<Batch>& batches) {
  const std::size_t lines = batches.front().size();
  const int width = batches.front().images.width;
  const std::string remedy =
      lines > 1
          ? fmt::format("train.batch_size={} train.accumulate={}", lines / 2, 2 * batches.size())
          : fmt::format("model.max_width={}, or a smaller model", width / 2);
  return fmt::format(", on {} lines of {} pixels\n  try {}", lines, width, remedy);
}

class Trainer {
 public:
  Trainer(Task& task, const LoopPlan& plan, Learner& learner, RunFolder& folder,
          const Callbacks& callbacks)
      : task_(task), plan_(plan), learner_(learner), folder_(folder), callbacks_(callbacks) {}

  /// `data_changed` is true if a resumed run's data differs from what it was saved with.
  TrainingResult run(bool data_changed) {
    bool stopped = false;
    try {
      const bool starts_fine_tune =
          !plan_.start.empty() && progress_.step == 0 && progress_.validated_step < 0;
      if (starts_fine_tune || (progress_.best_step >= 0 && !check_best_model(data_changed)))
        validate();
      take_steps();
      stopped = stopping_;
      if (!stopped && progress_.validated_step != progress_.step) validate();
    } catch (const CollectiveFailure& failure) {
      // For example, an image was deleted during the run. The learner is intact, so its state is
      // saved.
      save();
      throw std::runtime_error(
          fmt::format("{}\n  step {} is saved, for --resume", failure.what(), progress_.step));
    }
    if (stopped) {
      save();
    } else {
      log_totals(plan_.progress, progress_, seconds_waiting_, log_);
    }
    return {folder_.path(), folder_.best_model(), progress_, current_weights(), stopped};
  }

 private:
  double own_clock() const {
    return plan_.progress.seconds + std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// Gives every rank the time of rank 0 and any rank's request to stop, so that all ranks make the
  /// same decisions.
  void synchronize() {
    const auto all = gather(ranks_, std::pair(own_clock(), callbacks_.stop && callbacks_.stop()));
    progress_.seconds = all.front().first;
    for (const auto& [seconds, stop] : all) stopping_ = stopping_ || stop;
  }

  /// The elapsed time plus the duration of one validation, so that the last one fits in the time
  /// budget.
  double scheduled_seconds() const { return progress_.seconds + progress_.validation_duration; }
  double spent() const { return plan_.schedule.progress(progress_.step, scheduled_seconds()); }

  bool out_of_patience() const {
    const int patience = plan_.options.patience;
    return patience > 0 && progress_.validations_since_best >= patience;
  }

  void take_steps() {
    std::optional<BatchStream> batches;
    for (synchronize(); !stopping_ && !out_of_patience() && spent() < 1; synchronize()) {
      // Validation, metrics and saving come before the step, so that a resumed run does not skip
      // them.
      if (plan_.schedule.validation_due(progress_)) {
        validate();
        continue;
      }
      if (progress_.step > recorded_step_ &&
          (progress_.step % kStepsPerRecord == 0 || estimate_due()))
        record({});
      if (plan_.schedule.save_due(progress_.seconds - saved_at_, save_duration_)) save();
      if (task_.batches_change(progress_.step)) batches.reset();
      if (!batches) {
        const int workers = plan_.loader_threads;
        batches.emplace(task_.batches(progress_.step, current_weights()),
                        BatchStream::Options{workers, static_cast<std::size_t>(2 * workers + 2),
                                             static_cast<std::uint64_t>(progress_.step)});
      }
      step(*batches);
      report_progress_when_due();
    }
    if (out_of_patience()) {
      log_.info("stopping early: {} validations without a better {}", plan_.options.patience,
                task_.error_name());
    }
  }

  void step(BatchStream& source) {
    const double asked_at = own_clock();
    const std::vector<Batch> batches = succeed_together(ranks_, [&] {
      std::vector<Batch> next = source.next();
      seconds_waiting_ += own_clock() - asked_at;
      return next;
    });
    if (const auto parts = std::ssize(batches) / plan_.options.accumulate;
        parts > 1 && !std::exchange(told_of_parts_, true)) {
      log_.info("a batch of {} lines this wide is taken in {} parts, which add up to one step",
                progress_.batch_size, parts);
    }
    rate_ = plan_.peak_rate() * plan_.schedule.rate_factor(progress_.step, scheduled_seconds());
    explaining_out_of_memory([&] { learner_.step(batches, rate_); },
                             [&] { return memory_remedy(batches); });
    ++progress_.step;
    task_.after_step(progress_.step, [&] { return current_weights(); });
  }

  void report_progress_when_due() {
    if (!callbacks_.progress || !ranks_.leads() ||
        progress_.seconds - reported_at_ < callbacks_.progress_seconds)
      return;
    reported_at_ = progress_.seconds;
    collect();
    const double fraction = spent();
    if (fraction <= spent_at_start_ || fraction >= 1) return;
    const double pace = (progress_.seconds - plan_.progress.seconds) / (fraction - spent_at_start_);
    callbacks_.progress(
        {progress_.step, fraction, recent_loss_.value_or(0), (1 - fraction) * pace});
  }

  /// Fetches the steps' totals. Only here and in saving does the host wait for the device.
  void collect() {
    const StepTotals totals = learner_.take_totals();
    progress_.loss_sum += totals.loss;
    progress_.loss_count += totals.applied;
    progress_.skipped_steps += totals.non_finite;
    progress_.infeasible_samples += totals.infeasible;
    non_finite_in_a_row_ = totals.non_finite_in_a_row;
    if (totals.applied > 0) recent_loss_ = totals.loss / static_cast<double>(totals.applied);
    if (totals.non_finite == 0) return;
    log_.warn("{} step(s) up to step {} were skipped: the loss or a gradient was not finite",
              totals.non_finite, progress_.step);
  }

  void require_finite_steps() {
    collect();
    if (non_finite_in_a_row_ < kMaxNonFiniteInARow) return;
    throw std::runtime_error(fmt::format("training diverged: {} steps in a row were not finite{}",
                                         non_finite_in_a_row_, kDivergedRemedy));
  }

  bool estimate_due() const {
    return plan_.schedule.estimate_due(progress_, progress_.seconds - estimated_at_);
  }

  /// Writes a row of metrics.
  Metrics record(std::optional<Score> score) {
    require_finite_steps();
    const bool is_best = score && progress_.best_step == progress_.step;
    Metrics metrics{progress_.step, progress_.seconds, recent_loss_,
                    rate_,          std::move(score),  is_best};
    if (progress_.loss_count > 0) metrics.loss = progress_.loss_sum / progress_.loss_count;
    if (estimate_due() || (metrics.score && plan_.schedule.has_few_validations(progress_))) {
      metrics.estimates = task_.estimate(current_weights());
      estimated_at_ = progress_.seconds;
    }
    progress_.loss_sum = 0;
    progress_.loss_count = 0;
    recorded_step_ = progress_.step;
    folder_.record(metrics);
    task_.after_metrics(metrics);
    if (callbacks_.metrics) callbacks_.metrics(metrics);
    return metrics;
  }

  Weights current_weights() const {
    Weights weights = fold_training_layers(learner_.weights(), network_);
    try {
      check_weights(weights, network_, "");
    } catch (const InputError&) {
      throw std::runtime_error(std::string("training diverged: the weights are not finite") +
                               kDivergedRemedy);
    }
    return weights;
  }

  /// Checks that a resumed run's best model is intact and that its score still holds. If not, this
  /// corrects the progress and returns false, and the present model must be validated.
  bool check_best_model(bool data_changed) {
    const std::string file = folder_.best_model().string();
    Weights best;
    std::string fault;
    try {
      best = task_.parse_model(data::read_file(file), file);
    } catch (const InputError& error) {
      fault = data::split(error.what(), '\n').front();
    }
    fault = std::ranges::max(gather(ranks_, fault));
    if (!fault.empty()) {
      log_.warn("{}\n  the best model is lost to this run, so the present one takes its place",
                fault);
      if (ranks_.leads()) data::keep_earlier_file(file, log_);
      progress_.best_step = -1;
      return false;
    }
    const double error = data_changed ? task_.validate(best).score.error : progress_.best_error;
    if (error == progress_.best_error) return true;
    log_.warn("the best model's {} was {:.2f}%, and on the new validation data is {:.2f}%",
              task_.error_name(), 100 * progress_.best_error, 100 * error);
    progress_.best_error = error;
    progress_.initial_error = -1;
    progress_.validations_since_best = 0;
    task_.forget_scores();
    return false;
  }

  void validate() {
    require_finite_steps();
    synchronize();
    const double started = progress_.seconds;
    auto [score, model_file] = task_.validate(current_weights());
    validated_model_ = {progress_.step, std::move(model_file)};

    const bool best = progress_.best_step < 0 || score.error < progress_.best_error;
    // A kill must not leave a model without a state, since that folder could not be resumed.
    if (progress_.best_step < 0) save();
    if (best || (plan_.later_wins_ties && score.error == progress_.best_error)) {
      folder_.save_model(folder_.best_model(), validated_model_.file);
      progress_.best_error = score.error;
      progress_.best_step = progress_.step;
    }
    progress_.validations_since_best = best ? 0 : progress_.validations_since_best + 1;
    progress_.last_error = score.error;
    if (progress_.step == 0 && !plan_.start.empty()) progress_.initial_error = score.error;
    synchronize();
    progress_.validated_step = progress_.step;
    progress_.validated_seconds = progress_.seconds;
    progress_.validation_duration = progress_.seconds - started;

    const Metrics metrics = record(std::move(score));
    save();
    log_validation(metrics, log_);
  }

  void save() {
    require_finite_steps();
    const double started = progress_.seconds;
    const std::string model_file = validated_model_.step == progress_.step
                                       ? validated_model_.file
                                       : task_.encode_model(current_weights());
    folder_.save_state({learner_.weights(),
                        learner_.optimizer_state(),
                        progress_,
                        plan_.start,
                        {},
                        task_.state()});
    folder_.save_model(folder_.last_model(), model_file);
    synchronize();  // No rank may end the job while rank 0 is still writing.
    saved_at_ = progress_.seconds;
    save_duration_ = saved_at_ - started;
  }

  Task& task_;
  const LoopPlan& plan_;
  Learner& learner_;
  RunFolder& folder_;
  const Callbacks& callbacks_;
  const Log& log_ = callbacks_.log;
  Ranks& ranks_ = *plan_.compute.ranks;
  const Network network_ = task_.network();
  Progress progress_ = plan_.progress;

  struct {
    std::int64_t step = -1;
    std::string file;
  } validated_model_;

  Clock::time_point start_ = Clock::now();
  bool stopping_ = false;
  double spent_at_start_ = spent();
  double seconds_waiting_ = 0;
  double reported_at_ = progress_.seconds;
  double estimated_at_ = progress_.seconds;
  double saved_at_ = progress_.seconds;
  double save_duration_ = 0;
  /// The last step with a row of metrics. A resumed state with no pending losses has already
  /// recorded its current step.
  std::int64_t recorded_step_ = progress_.step - (progress_.loss_count > 0 ? 1 : 0);
  /// The learning rate of the last step.
  double rate_ =
      progress_.step == 0
          ? 0
          : plan_.peak_rate() * plan_.schedule.rate_factor(progress_.step - 1, progress_.seconds);
  bool told_of_parts_ = false;
  std::optional<double> recent_loss_;
  std::int64_t non_finite_in_a_row_ = 0;
};

}  // namespace

TrainingResult start_training(Task& task, const LoopPlan& plan, const Weights& weights,
                              RunFolder& folder, const Callbacks& callbacks) {
  Learner learner = make_learner(task, plan, weights, callbacks.log);
  folder.open(plan.config, plan.progress, "");
  if (callbacks.started) callbacks.started({folder.path(), folder.log_file(), plan.config, ""});
  callbacks.log.info("writing to {}", folder.path().string());
  return Trainer(task, plan, learner, folder, callbacks).run(/*data_changed=*/false);
}

TrainingResult resume_training(Task& task, const LoopPlan& plan, const RunState& saved,
                               RunFolder& folder, const Callbacks& callbacks) {
  Learner learner = make_learner(task, plan, saved.weights, callbacks.log);
  learner.restore_optimizer_state(saved.optimizer);
  log_resumption(plan, saved.progress, callbacks.log);
  const std::string earlier = saved.config.empty()
                                  ? data::read_regular_file(folder.config_file()).value_or("")
                                  : saved.config;
  folder.open(plan.config, plan.progress, saved.config);
  if (callbacks.started)
    callbacks.started({folder.path(), folder.log_file(), plan.config, earlier});
  callbacks.log.info("resuming at step {} in {}, from its saved weights", plan.progress.step,
                     folder.path().string());
  return Trainer(task, plan, learner, folder, callbacks)
      .run(saved.progress.data_fingerprint != plan.progress.data_fingerprint);
}

}  // namespace crnn::model
