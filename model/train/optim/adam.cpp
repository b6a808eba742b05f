#include <ATen/ops/_fused_adamw.h>

#include "model/train/optim/flat.h"
#include "model/train/optim/optimizer.h"

namespace crnn::model {
namespace {

class Adam final : public Optimizer {
 public:
  Adam(const std::vector<Parameter>& parameters, const OptimizerOptions& options)
      : options_(options),
        values_(values_of(parameters)),
        gradients_(gradients_of(parameters)),
        means_(views_like(add_state(parameters, "/mean"), values_)),
        squares_(views_like(add_state(parameters, "/square"), values_)) {
    state_["steps"] = values_.front().new_zeros({});
  }

  void step(const at::Tensor& lr, const at::Tensor& applied) override {
    const std::vector<at::Tensor> steps(values_.size(), state_.at("steps").add_(applied));
    at::_fused_adamw_(values_, gradients_, means_, squares_, /*max_exp_avg_sqs=*/{}, steps, lr,
                      options_.beta1, options_.beta2, /*weight_decay=*/0, options_.eps,
                      /*amsgrad=*/false, /*maximize=*/false, /*grad_scale=*/{},
                      /*found_inf=*/applied.neg().add_(1));
  }

 private:
  OptimizerOptions options_;
  std::vector<at::Tensor> values_;
  std::vector<at::Tensor> gradients_;
  std::vector<at::Tensor> means_;
  std::vector<at::Tensor> squares_;
};

}  // namespace

std::unique_ptr<Optimizer> make_adam(const std::vector<Parameter>& parameters,
                                     const OptimizerOptions& options) {
  return std::make_unique<Adam>(parameters, options);
}

}  // namespace crnn::model
