#include "app/train/optimizer.h"

#include <cmath>

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include "model/network/cpu/tasks.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace {

constexpr double kMuonMomentum = 0.95;

bool is_hidden_matrix(const std::string& name, const at::Tensor& parameter) {
  const bool is_head = name.starts_with("Prediction") || name.starts_with(kAuxiliaryHead);
  const bool sees_pixels = parameter.dim() == 4 && parameter.size(1) <= 3;
  return parameter.dim() >= 2 && !is_head && !sees_pixels;
}

}  // namespace

at::Tensor orthogonalize(const at::Tensor& matrices) {
  if (matrices.size(1) > matrices.size(2)) return orthogonalize(matrices.mT()).mT();
  // Muon's quintic iteration, X <- (a + b G + c G^2) X with G = X X^T. It is carried out on the
  // small square G alone, and X is multiplied once by the product of the steps, which halves the
  // work.
  constexpr double kA = 3.4445;
  constexpr double kB = -4.7750;
  constexpr double kC = 2.0315;
  constexpr int kIterations = 5;
  const at::Tensor x = matrices.div(matrices.norm(2, {1, 2}, /*keepdim=*/true).add_(1e-12));
  at::Tensor gram = x.bmm(x.mT());
  at::Tensor product;
  for (int i = 0; i < kIterations; ++i) {
    const at::Tensor factor = gram.baddbmm(gram, gram, kB, kC);
    factor.diagonal(0, 1, 2).add_(kA);
    product = i == 0 ? factor : factor.bmm(product);
    if (i + 1 < kIterations) gram = factor.bmm(gram).bmm(factor);
  }
  return product.bmm(x);
}

Optimizer::Optimizer(Tensors parameters, const OptimizerConfig& config)
    : parameters_(std::move(parameters)), config_(config) {
  for (const auto& [name, parameter] : parameters_) {
    state_[name + "/mean"] = at::zeros_like(parameter);
    if (config.kind == OptimizerKind::muon && is_hidden_matrix(name, parameter)) {
      muon_groups_[{parameter.size(0), parameter.numel() / parameter.size(0)}].push_back(name);
      muon_names_.push_back(name);
    } else {
      others_.push_back(name);
      state_[name + "/square"] = at::zeros_like(parameter);
    }
  }
  std::ranges::stable_sort(muon_names_, std::greater(),
                           [&](const std::string& name) { return parameters_.at(name).numel(); });
  state_["steps"] = at::zeros({}, parameters_.begin()->second.options());
}

void Optimizer::step(double lr, const at::Tensor& applied) {
  const c10::NoGradGuard no_grad;
  state_.at("steps").add_(applied);
  for (const std::string& name : others_) decay(parameters_.at(name), lr, applied);
  if (applied.is_cpu()) {
    cpu::run_tasks(std::ssize(muon_names_),
                   [&](std::int64_t i) { step_muon({muon_names_[i]}, lr, applied); });
  } else {
    for (const auto& [shape, names] : muon_groups_) step_muon(names, lr, applied);
  }
  if (config_.kind == OptimizerKind::adadelta) {
    step_adadelta(lr, applied);
  } else {
    step_adam(lr, applied);
  }
}

void Optimizer::decay(const at::Tensor& parameter, double lr, const at::Tensor& applied) const {
  if (config_.weight_decay.value_or(0) == 0 || parameter.dim() < 2) return;
  parameter.mul_(applied.mul(-lr * *config_.weight_decay).add_(1));
}

void Optimizer::step_muon(const Names& names, double lr, const at::Tensor& applied) {
  const at::Tensor share = applied.mul(1 - kMuonMomentum);
  std::vector<at::Tensor> directions;
  for (const std::string& name : names) {
    const at::Tensor& gradient = parameters_.at(name).grad();
    const at::Tensor& momentum = state_.at(name + "/mean").lerp_(gradient, share);
    directions.push_back(in_memory_order(gradient.lerp(momentum, kMuonMomentum)).flatten(1));
  }
  const at::Tensor updates = orthogonalize(at::stack(directions));  // [names, outputs, inputs]
  const double aspect = static_cast<double>(updates.size(1)) / static_cast<double>(updates.size(2));
  for (std::int64_t i = 0; i < std::ssize(names); ++i) {
    const at::Tensor parameter = in_memory_order(parameters_.at(names[i]));
    decay(parameter, lr, applied);
    parameter.addcmul_(updates[i].reshape(parameter.sizes()), applied,
                       -lr * std::sqrt(std::max(1.0, aspect)));
  }
}

void Optimizer::step_adam(double lr, const at::Tensor& applied) {
  std::vector<at::Tensor> parameters;
  std::vector<at::Tensor> gradients;
  for (const std::string& name : others_) {
    parameters.push_back(parameters_.at(name));
    gradients.push_back(parameters.back().grad());
  }
  const std::vector<at::Tensor> steps(others_.size(), state_.at("steps"));
  at::_fused_adamw_(parameters, gradients, state_of(others_, "/mean"), state_of(others_, "/square"),
                    /*max_exp_avg_sqs=*/{}, steps, lr, config_.beta1, config_.beta2,
                    /*weight_decay=*/0, config_.eps, /*amsgrad=*/false, /*maximize=*/false,
                    /*grad_scale=*/{}, /*found_inf=*/applied.neg().add_(1));
}

void Optimizer::step_adadelta(double lr, const at::Tensor& applied) {
  const at::Tensor share = applied.mul(1 - config_.rho);
  for (const std::string& name : others_) {
    const at::Tensor& parameter = parameters_.at(name);
    const at::Tensor& gradient = parameter.grad();
    // Running means of the squared gradient, and of the squared update.
    const at::Tensor& gradients = state_.at(name + "/square");
    const at::Tensor& updates = state_.at(name + "/mean");
    gradients.lerp_(gradient.square(), share);
    const at::Tensor update =
        updates.add(config_.eps).div_(gradients.add(config_.eps)).sqrt_().mul_(gradient);
    updates.lerp_(update.square(), share);
    parameter.addcmul_(update, applied, -lr);
  }
}

std::vector<at::Tensor> Optimizer::state_of(const Names& names, const char* kind) const {
  std::vector<at::Tensor> tensors;
  tensors.reserve(names.size());
  for (const std::string& name : names) tensors.push_back(state_.at(name + kind));
  return tensors;
}

}  // namespace crnn
