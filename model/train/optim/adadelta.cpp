#include <ATen/ops/_foreach_add.h>

#include "model/train/optim/flat.h"
#include "model/train/optim/optimizer.h"

namespace crnn::model {
namespace {

class Adadelta final : public Optimizer {
 public:
  Adadelta(const std::vector<Parameter>& parameters, const OptimizerOptions& options)
      : options_(options),
        values_(values_of(parameters)),
        gradients_(gradients_of(parameters)),
        squared_gradients_(add_state(parameters, "/square")),
        squared_updates_(add_state(parameters, "/mean")) {
    state_["steps"] = values_.front().new_zeros({});
  }

  void step(const at::Tensor& lr, const at::Tensor& applied) override {
    state_.at("steps").add_(applied);
    const at::Tensor update_rate = applied.mul(1 - options_.rho);
    const at::Tensor gradient = concatenated(gradients_);
    squared_gradients_.lerp_(gradient.square(), update_rate);
    const at::Tensor update = squared_updates_.add(options_.eps)
                                  .div_(squared_gradients_.add(options_.eps))
                                  .sqrt_()
                                  .mul_(gradient);
    squared_updates_.lerp_(update.square(), update_rate);
    at::_foreach_add_(values_, views_like(update.mul_(lr.mul(applied).neg_()), values_));
  }

 private:
  OptimizerOptions options_;
  std::vector<at::Tensor> values_;
  std::vector<at::Tensor> gradients_;
  // Running means, each as one flat tensor for all parameters.
  at::Tensor squared_gradients_;
  at::Tensor squared_updates_;
};

}  // namespace

std::unique_ptr<Optimizer> make_adadelta(const std::vector<Parameter>& parameters,
                                         const OptimizerOptions& options) {
  return std::make_unique<Adadelta>(parameters, options);
}

}  // namespace crnn::model
