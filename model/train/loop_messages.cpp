#include "model/train/loop_messages.h"

#include "data/system/clock_time.h"

namespace crnn::model {

void log_loop_plan(const LoopPlan& plan, const Log& log) {
  const Progress& progress = plan.progress;
  const Compute& compute = plan.compute;
  log.debug("weight decay: {:.3g}", plan.options.optimizer.weight_decay.value());
  log.info("training for {} in batches of {}, with {} at {:g}, on {} in {} with {} thread{}",
           plan.schedule.describe(), progress.batch_size,
           data::name_of(plan.options.optimizer.kind), plan.peak_rate(), compute.device,
           data::name_of(compute.precision), compute.threads, compute.threads == 1 ? "" : "s");
  if (progress.samples_per_step == progress.batch_size) return;
  log.info("a step learns from {} lines: {} batch(es) on each of {} rank(s)",
           progress.samples_per_step, plan.options.accumulate, compute.ranks->size());
}

void log_resumption(const LoopPlan& plan, const Progress& saved, const Log& log) {
  if (plan.progress.data_fingerprint != saved.data_fingerprint) {
    log.warn(
        "the data has changed: images or labels differ from the saved run's, so its scores may not "
        "compare with the new ones");
  }
  if (plan.progress.samples_per_step != saved.samples_per_step) {
    log.warn("a step now has {} lines and had {}, so the data comes in another order",
             plan.progress.samples_per_step, saved.samples_per_step);
  }
  const double spent =
      plan.schedule.progress(saved.step, saved.seconds + saved.validation_duration);
  if (spent >= 1)
    return log.info("the budget is spent; raise train.epochs, steps or minutes to train on");
  log.info("schedule: {:.0f}% of {} is spent, and the rate goes on from {:.2g}", 100 * spent,
           plan.schedule.describe(),
           plan.peak_rate() * plan.schedule.rate_factor(saved.step, saved.seconds));
}

void log_validation(const Metrics& metrics, const Log& log) {
  const Score& score = metrics.score.value();
  std::string captions;
  for (const Example& example : score.examples) {
    for (const std::string& line : example.caption) captions += "\n  " + line;
  }
  log.info("step {}, {}: {}{}{}{}", metrics.step, data::clock_time(metrics.seconds),
           metrics.loss ? fmt::format("loss {:.3f}, ", *metrics.loss) : "", score.summary,
           metrics.is_best ? " (best)" : "", captions);
}

void log_totals(const Progress& start, const Progress& end, double seconds_waiting,
                const Log& log) {
  const double seconds = end.seconds - start.seconds;
  const auto samples = static_cast<double>(end.step - start.step) * end.samples_per_step;
  log.info("done: {} steps in {}, {:.1f} samples/s, {:.1f}% of the time waiting for data", end.step,
           data::clock_time(end.seconds), samples / seconds, 100 * seconds_waiting / seconds);
  if (end.skipped_steps > 0) log.warn("{} step(s) were skipped as not finite", end.skipped_steps);
}

}  // namespace crnn::model
