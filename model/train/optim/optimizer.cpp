#include "model/train/optim/optimizer.h"

#include <ATen/ops/_foreach_mul.h>

#include "model/train/optim/flat.h"

namespace crnn::model {

std::vector<at::Tensor> values_of(std::span<const Parameter> parameters) {
  std::vector<at::Tensor> values;
  for (const Parameter& parameter : parameters) values.push_back(parameter.value);
  return values;
}

std::vector<at::Tensor> gradients_of(std::span<const Parameter> parameters) {
  std::vector<at::Tensor> gradients;
  for (const Parameter& parameter : parameters) gradients.push_back(parameter.gradient);
  return gradients;
}

at::Tensor Optimizer::add_state(std::span<const Parameter> parameters, const char* suffix) {
  const std::vector<at::Tensor> values = values_of(parameters);
  at::Tensor flat = concatenated(values).zero_();
  const std::vector<at::Tensor> views = views_like(flat, values);
  for (std::size_t i = 0; i < views.size(); ++i) state_[parameters[i].name + suffix] = views[i];
  return flat;
}

std::unique_ptr<Optimizer> make_optimizer(const std::vector<Parameter>& parameters,
                                          const OptimizerOptions& options) {
  // In the order of OptimizerKind.
  constexpr std::array kMakers = {make_muon, make_adam, make_adadelta};
  static_assert(kMakers.size() == enum_names(OptimizerKind{}).size());
  return kMakers[static_cast<std::size_t>(options.kind)](parameters, options);
}

void decay_weights(std::span<const Parameter> parameters, double weight_decay, const at::Tensor& lr,
                   const at::Tensor& applied) {
  if (weight_decay == 0) return;
  std::vector<at::Tensor> matrices = values_of(parameters);
  std::erase_if(matrices, [](const at::Tensor& value) { return value.dim() < 2; });
  at::_foreach_mul_(matrices, lr.mul(-weight_decay).to(at::kFloat).mul_(applied).add_(1));
}

}  // namespace crnn::model
