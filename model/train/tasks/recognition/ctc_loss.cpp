#include "model/train/tasks/recognition/ctc_loss.h"

#include <algorithm>
#include <bit>

#include "ctc/torch/loss.h"
#include "model/train/step/loss.h"

namespace crnn::model {
namespace {

class CtcLoss final : public Loss {
 public:
  explicit CtcLoss(double auxiliary_weight) : auxiliary_weight_(auxiliary_weight) {}

  Value compute(const Input& input) const override {
    const at::Tensor& labels = input.targets[0];
    const at::Tensor& lengths = input.targets[1];
    const at::Tensor frames = lengths.new_full(lengths.sizes(), input.output.logits.size(0));
    const auto loss_of = [&](const at::Tensor& logits) {
      return ctc::loss(logits, labels, frames, lengths, {.zero_infinity = true});
    };

    const ctc::Loss main = loss_of(input.output.logits);
    at::Tensor total = main.value;
    if (const std::optional<Linear>& head = input.network.auxiliary_head) {
      const at::Tensor logits = apply_linear(*head, input.tensors, input.output.features);
      total = total.add(loss_of(logits).value, auxiliary_weight_);
    }
    const at::Tensor infeasible = main.status.eq(static_cast<int>(ctc::Status::infeasible));
    return {total, main.value, infeasible.sum(at::kFloat)};
  }

 private:
  double auxiliary_weight_;
};

}  // namespace

std::shared_ptr<const Loss> ctc_loss(double auxiliary_weight) {
  return std::make_shared<CtcLoss>(auxiliary_weight);
}

Batch to_ctc_batch(data::TrainingBatch lines) {
  // Labels are padded to a power of two, so that a run needs few CUDA graphs.
  constexpr unsigned kSmallestSize = 32;
  const std::vector<int>& lengths = lines.target_lengths;
  const unsigned longest = std::ranges::max(lengths);
  const std::int64_t size = std::bit_ceil(std::max(longest, kSmallestSize));
  const std::int64_t count = std::ssize(lengths);
  std::vector<int> padded(count * size);
  auto next = lines.targets.begin();
  for (std::int64_t line = 0; line < count; ++line) {
    next = std::ranges::copy_n(next, lengths[line], &padded[line * size]).in;
  }
  return {std::move(lines.images), {{{count, size}, std::move(padded)}, {{count}, lengths}}};
}

}  // namespace crnn::model
