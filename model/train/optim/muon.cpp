// Muon updates the hidden weight matrices, and Adam the other parameters. Muon's update is a
// matrix's Nesterov momentum, orthogonalised.

#include <algorithm>
#include <cmath>

#include <ATen/ops/_foreach_add.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/tensor.h>

#include "model/backends/torch/cpu_kernels.h"
#include "model/train/optim/flat.h"
#include "model/train/optim/optimizer.h"

namespace crnn::model {
namespace {

constexpr double kMomentum = 0.95;

/// [outputs, inputs]
at::Tensor as_matrix(const at::Tensor& parameter) {
  return in_memory_order(parameter).flatten(1);
}

/// Scales a tall matrix's update, so that its entries move as far as a square matrix's.
double aspect_gain(const at::Tensor& parameter) {
  const at::Tensor matrix = as_matrix(parameter);
  return std::sqrt(std::max(1.0, static_cast<double>(matrix.size(0)) / matrix.size(1)));
}

at::Tensor nesterov_direction(const at::Tensor& momentum, const at::Tensor& gradient,
                              const at::Tensor& applied) {
  return gradient.lerp(momentum.lerp_(gradient, applied.mul(1 - kMomentum)), kMomentum);
}

/// All the matrices as one batch, with tall ones transposed, and each padded with zeros. On a GPU
/// the padding costs less than launching separate kernels for each shape.
struct PaddedBatch {
  at::Tensor matrices;   ///< [count, rows, columns]
  at::Tensor positions;  ///< For each element of the parameters, its flat index in `matrices`.
  at::Tensor gains;      ///< [count, 1, 1]

  explicit PaddedBatch(const std::vector<at::Tensor>& parameters) {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    for (const at::Tensor& parameter : parameters) {
      const at::Tensor matrix = as_matrix(parameter);
      rows = std::max(rows, std::min(matrix.size(0), matrix.size(1)));
      columns = std::max({columns, matrix.size(0), matrix.size(1)});
    }
    matrices = parameters.front().new_zeros({std::ssize(parameters), rows, columns});

    const at::Tensor all =
        at::arange(matrices.numel(), matrices.options().dtype(at::kLong)).view_as(matrices);
    std::vector<at::Tensor> own;
    std::vector<float> factors;
    for (std::int64_t i = 0; i < std::ssize(parameters); ++i) {
      const at::Tensor matrix = as_matrix(parameters[i]);
      const at::Tensor slot = matrix.size(0) > matrix.size(1) ? all[i].t() : all[i];
      own.push_back(slot.narrow(0, 0, matrix.size(0)).narrow(1, 0, matrix.size(1)));
      factors.push_back(static_cast<float>(aspect_gain(parameters[i])));
    }
    positions = concatenated(own);
    gains = upload(at::tensor(factors), matrices.device()).view({-1, 1, 1});
  }
};

class Muon final : public Optimizer {
 public:
  Muon(std::vector<Parameter> matrices, double fraction, std::unique_ptr<Optimizer> others)
      : matrices_(std::move(matrices)), fraction_(fraction), others_(std::move(others)) {
    // Largest first, so that the CPU's threads finish together.
    std::ranges::stable_sort(matrices_, std::greater(),
                             [](const Parameter& matrix) { return matrix.value.numel(); });
    state_ = others_->state();
    momentum_ = add_state(matrices_, "/mean");
    if (!momentum_.is_cpu()) batch_.emplace(values_of(matrices_));
  }

  void step(const at::Tensor& lr, const at::Tensor& applied) override {
    if (batch_) {
      step_together(lr.mul(fraction_), applied);
    } else {
      torch_threads().run(std::ssize(matrices_), [&](std::int64_t i) {
        step_alone(matrices_[i], lr.item<double>() * fraction_, applied);
      });
    }
    others_->step(lr, applied);
  }

 private:
  /// On the CPU each matrix is updated by one thread, so that it stays in that thread's cache.
  void step_alone(const Parameter& matrix, double lr, const at::Tensor& applied) const {
    const at::Tensor direction =
        nesterov_direction(state_.at(matrix.name + "/mean"), matrix.gradient, applied);
    const at::Tensor update = orthogonalize(as_matrix(direction).unsqueeze(0))[0];
    as_matrix(matrix.value).addcmul_(update, applied, -lr * aspect_gain(matrix.value));
  }

  void step_together(const at::Tensor& lr, const at::Tensor& applied) const {
    const at::Tensor directions =
        nesterov_direction(momentum_, concatenated(gradients_of(matrices_)), applied);
    batch_->matrices.view(-1).index_copy_(0, batch_->positions, directions);
    const at::Tensor updates = orthogonalize(batch_->matrices)
                                   .mul_(batch_->gains.mul(lr.mul(applied).neg_()))
                                   .view(-1)
                                   .index_select(0, batch_->positions);
    const std::vector<at::Tensor> values = values_of(matrices_);
    at::_foreach_add_(values, views_like(updates, values));
  }

  std::vector<Parameter> matrices_;
  double fraction_;  ///< Of the learning rate, for the matrices.
  std::unique_ptr<Optimizer> others_;
  at::Tensor momentum_;  ///< The momenta of all the matrices, as one flat tensor.
  std::optional<PaddedBatch> batch_;
};

}  // namespace

at::Tensor orthogonalize(const at::Tensor& matrices) {
  // The quintic iteration X <- (a + b G + c G^2) X, with G = X X^T. It is carried out on the small
  // square G alone, and X is multiplied once by the product of the steps, which halves the work.
  // All the square matrices are polynomials in G, so their products are symmetric. For a tall X, G
  // is X^T X and the factors multiply from the right.
  const bool tall = matrices.size(1) > matrices.size(2);
  constexpr double kA = 3.4445;
  constexpr double kB = -4.7750;
  constexpr double kC = 2.0315;
  constexpr int kIterations = 5;
  const at::Tensor x = matrices.div(matrices.norm(2, {1, 2}, /*keepdim=*/true).add_(1e-12));
  at::Tensor gram = tall ? symmetric_product(x.mT(), x) : symmetric_product(x, x.mT());
  at::Tensor product;
  for (int i = 0; i < kIterations; ++i) {
    // On a GPU the fused baddbmm is used, because each kernel launch has a cost.
    const at::Tensor factor = gram.is_cpu() ? symmetric_product(gram, gram).mul_(kC).add_(gram, kB)
                                            : gram.baddbmm(gram, gram, kB, kC);
    factor.diagonal(0, 1, 2).add_(kA);
    product = i == 0 ? factor : symmetric_product(factor, product);
    if (i + 1 < kIterations) gram = symmetric_product(symmetric_product(factor, gram), factor);
  }
  return tall ? batched_product(x, product) : batched_product(product, x);
}

std::unique_ptr<Optimizer> make_muon(const std::vector<Parameter>& parameters,
                                     const OptimizerOptions& options) {
  std::vector<Parameter> matrices;
  std::vector<Parameter> others;
  for (const Parameter& parameter : parameters) {
    (parameter.is_hidden_matrix ? matrices : others).push_back(parameter);
  }
  if (matrices.empty()) return make_adam(others, options);
  return std::make_unique<Muon>(std::move(matrices), options.muon_fraction.value_or(1),
                                make_adam(others, options));
}

}  // namespace crnn::model
