// Registers the loss with the dispatcher as crnn::ctc_loss, which is how Python reaches it.
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>

#include <torch/library.h>

#include "ctc/torch/loss.h"

namespace crnn::ctc {
namespace {

Reduction reduction_named(std::string_view name) {
  if (name == "none") return Reduction::none;
  if (name == "sum") return Reduction::sum;
  if (name == "mean") return Reduction::mean;
  throw std::invalid_argument("CTC loss: reduction must be 'none', 'sum' or 'mean', not '" +
                              std::string(name) + "'");
}

std::tuple<at::Tensor, at::Tensor> ctc_loss(const at::Tensor& logits, const at::Tensor& targets,
                                            const at::Tensor& input_lengths,
                                            const at::Tensor& target_lengths, std::int64_t blank,
                                            std::string_view reduction, bool zero_infinity) {
  const auto [value, status] = loss(
      logits, targets, input_lengths, target_lengths,
      {.blank = blank, .reduction = reduction_named(reduction), .zero_infinity = zero_infinity});
  return {value, status};
}

}  // namespace

// With no dispatch key it runs above autograd, where loss() records its own backward pass.
TORCH_LIBRARY(crnn, library) {
  library.def(
      "ctc_loss(Tensor logits, Tensor targets, Tensor input_lengths, Tensor target_lengths, "
      "int blank=0, str reduction='mean', bool zero_infinity=False) "
      "-> (Tensor loss, Tensor status)",
      &ctc_loss);
}

}  // namespace crnn::ctc
