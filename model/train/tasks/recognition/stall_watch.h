#pragma once

#include <cstdint>
#include <map>

namespace crnn::model {

/// Detects a loss that stays high and flat. Otherwise a run could be stuck for hours between two
/// validations without a warning.
class StallWatch {
 public:
  /// All our networks start to read within this many steps after the warm-up.
  static constexpr std::int64_t kPatience = 500;

  explicit StallWatch(int warmup_steps) : next_warning_(warmup_steps + kPatience) {}

  /// Takes the mean loss up to `step`, and says whether to warn. Warnings grow rarer.
  bool stalled(std::int64_t step, double loss) {
    // The loss per character is two to four nats for a network that reads nothing, and well under
    // one for a network that reads most characters.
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
  std::map<std::int64_t, double> losses_;  ///< The loss by step, for the later half of the run.
};

}  // namespace crnn::model
