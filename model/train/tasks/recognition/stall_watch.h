#pragma once

#include <cstdint>
#include <map>

namespace crnn::model {

/// Notices a loss that stays high and flat. A run can sit so for hours between two validations.
class StallWatch {
 public:
  /// No network of ours needs this long after its warm-up to start reading.
  static constexpr std::int64_t kPatience = 500;

  explicit StallWatch(int warmup_steps) : next_warning_(warmup_steps + kPatience) {}

  /// Takes the mean loss up to `step`, and says whether to warn. Warnings grow rarer.
  bool stalled(std::int64_t step, double loss) {
    // A network that reads nothing loses two to four nats on each character, and one that reads
    // most of them well under one.
    constexpr double kHighLoss = 1.5;
    constexpr double kFlat = 0.9;
    losses_[step] = loss;
    losses_.erase(losses_.begin(), losses_.lower_bound(step / 2));
    const auto [earlier_step, earlier_loss] = *losses_.begin();
    if (step < next_warning_ || step - earlier_step < kPatience / 3) return false;
    if (loss < kHighLoss || loss < kFlat * earlier_loss) return false;
    next_warning_ = 4 * step;
    return true;
  }

 private:
  std::int64_t next_warning_;
  std::map<std::int64_t, double> losses_;  ///< Of the later half of the steps.
};

}  // namespace crnn::model
