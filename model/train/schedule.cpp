#include "model/train/schedule.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "data/system/input_error.h"

namespace crnn::model {
namespace {

constexpr double kDefaultEpochs = 30;
/// Thirty epochs of a small data set are too few steps to learn anything.
constexpr std::int64_t kMinDefaultSteps = 1500;
constexpr int kValidations = 10;
constexpr std::int64_t kMaxStepsBetweenValidations = 5000;
constexpr double kMaxSecondsBetweenValidations = 600;
/// When validations and saves are scheduled by time, training between two of them lasts at least
/// this many times as long as one takes.
constexpr double kMinTrainingPerPause = 25;

}  // namespace

Schedule::Schedule(const LoopOptions& options, std::uint64_t epoch_size, int samples_per_step,
                   double reserved)
    : options_(options), steps_(options.budget.steps) {
  const Budget& budget = options.budget;
  if (budget.minutes) seconds_ = 60 * *budget.minutes * (1 - reserved);
  if (!budget.epochs && (steps_ || seconds_)) return;
  if (epoch_size == 0) {
    throw InputError("rendered lines never run out, so they have no epochs",
                     "set train.steps or train.minutes");
  }
  const double lines = budget.epochs.value_or(kDefaultEpochs) * static_cast<double>(epoch_size);
  const auto steps = static_cast<std::int64_t>(std::ceil(lines / samples_per_step));
  steps_ =
      budget.epochs ? std::min(steps, steps_.value_or(steps)) : std::max(steps, kMinDefaultSteps);
}

double Schedule::progress(std::int64_t step, double seconds) const {
  const auto fraction = [](double spent, double all) { return spent >= all ? 1 : spent / all; };
  return std::max(steps_ ? fraction(static_cast<double>(step), static_cast<double>(*steps_)) : 0,
                  seconds_ ? fraction(seconds, *seconds_) : 0);
}

double Schedule::rate_factor(std::int64_t step, double seconds) const {
  const double rise = static_cast<double>(step + 1) / std::max(options_.warmup_steps, 1);
  const double fall = options_.decay > 0 ? (1 - progress(step, seconds)) / options_.decay : 1;
  return std::min({1.0, rise, fall});
}

bool Schedule::is_long() const {
  constexpr std::int64_t kLongSteps = 100'000;
  constexpr double kLongSeconds = 600;
  return steps_.value_or(kLongSteps) >= kLongSteps &&
         seconds_.value_or(kLongSeconds) >= kLongSeconds;
}

bool Schedule::validation_due(const Progress& now) const {
  const std::int64_t steps = now.step - std::max<std::int64_t>(now.validated_step, 0);
  if (steps == 0) return false;
  if (options_.val_every) return now.step % *options_.val_every == 0;
  if (!seconds_) {
    constexpr std::int64_t kMinSteps = 20;
    return steps >=
           std::clamp<std::int64_t>(*steps_ / kValidations, kMinSteps, kMaxStepsBetweenValidations);
  }
  const double interval = std::min(*seconds_ / kValidations, kMaxSecondsBetweenValidations);
  const double wait = std::max(interval, kMinTrainingPerPause * now.validation_duration);
  // No validation is started near the end of the run, which validates anyway.
  return now.seconds - now.validated_seconds >= wait && *seconds_ - now.seconds > wait / 2;
}

bool Schedule::has_few_validations(const Progress& now) const {
  return seconds_ && !options_.val_every &&
         kMinTrainingPerPause * now.validation_duration > *seconds_ / kValidations;
}

bool Schedule::estimate_due(const Progress& now, double elapsed) const {
  constexpr double kMinSeconds = 2;
  return has_few_validations(now) && elapsed >= std::max(kMinSeconds, *seconds_ / kValidations);
}

bool Schedule::save_due(double elapsed, double last_duration) const {
  if (options_.save_minutes) return elapsed >= 60 * *options_.save_minutes;
  return elapsed >= std::max(60.0, kMinTrainingPerPause * last_duration);
}

std::string Schedule::describe() const {
  const std::string steps = steps_ ? fmt::format("{} steps", *steps_) : "";
  const std::optional<double> budget = options_.budget.minutes;
  const std::string minutes = budget ? fmt::format("{:g} minutes", *budget) : "";
  return steps + (steps_ && seconds_ ? " or " : "") + minutes;
}

}  // namespace crnn::model
