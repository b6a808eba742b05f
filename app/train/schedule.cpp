#include "app/train/schedule.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "data/io/input_error.h"

namespace crnn {
namespace {

constexpr double kDefaultEpochs = 30;
/// Thirty epochs of a small data set are too few steps to learn anything.
constexpr std::int64_t kMinDefaultSteps = 1500;
constexpr int kValidations = 10;
constexpr std::int64_t kMaxStepsBetweenValidations = 5000;
constexpr double kMaxSecondsBetweenValidations = 600;
/// A timed run trains at least this many times as long as it validates.
constexpr double kMinTrainingPerValidation = 25;

}  // namespace

Schedule::Schedule(const TrainConfig& config, std::uint64_t epoch_size, int batch_size)
    : config_(config), steps_(config.budget.steps) {
  const BudgetConfig& budget = config.budget;
  if (budget.minutes) seconds_ = 60 * *budget.minutes;
  if (!budget.epochs && (steps_ || seconds_)) return;
  if (epoch_size == 0) {
    throw InputError("rendered lines never run out, so they have no epochs",
                     "set train.steps or train.minutes");
  }
  const double lines = budget.epochs.value_or(kDefaultEpochs) * static_cast<double>(epoch_size);
  const auto steps = static_cast<std::int64_t>(std::ceil(lines / batch_size));
  steps_ =
      budget.epochs ? std::min(steps, steps_.value_or(steps)) : std::max(steps, kMinDefaultSteps);
}

double Schedule::progress(std::int64_t step, double seconds) const {
  const auto share = [](double spent, double all) { return spent >= all ? 1 : spent / all; };
  return std::max(steps_ ? share(static_cast<double>(step), static_cast<double>(*steps_)) : 0,
                  seconds_ ? share(seconds, *seconds_) : 0);
}

double Schedule::rate(std::int64_t step, double seconds) const {
  const double rise = static_cast<double>(step + 1) / std::max(config_.warmup_steps, 1);
  const double fall = config_.decay > 0 ? (1 - progress(step, seconds)) / config_.decay : 1;
  return std::min({1.0, rise, fall});
}

bool Schedule::validation_due(std::int64_t step, double seconds, std::int64_t last_step,
                              double last_seconds, double last_duration) const {
  if (config_.val_every) return step % *config_.val_every == 0;
  if (!seconds_) {
    constexpr std::int64_t kMinSteps = 20;
    return step - last_step >=
           std::clamp<std::int64_t>(*steps_ / kValidations, kMinSteps, kMaxStepsBetweenValidations);
  }
  const double interval = std::min(*seconds_ / kValidations, kMaxSecondsBetweenValidations);
  const double wait = std::max(interval, kMinTrainingPerValidation * last_duration);
  // The last validation follows anyway.
  return seconds - last_seconds >= wait && *seconds_ - seconds > wait / 2;
}

std::string Schedule::describe() const {
  const std::string steps = steps_ ? std::format("{} steps", *steps_) : "";
  const std::string minutes = seconds_ ? std::format("{:g} minutes", *seconds_ / 60) : "";
  return steps + (steps_ && seconds_ ? " or " : "") + minutes;
}

}  // namespace crnn
