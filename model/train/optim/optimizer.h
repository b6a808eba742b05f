#pragma once

#include "model/backends/torch/tensors.h"
#include "model/train/optim/optimizer_options.h"

namespace crnn::model {

struct Parameter {
  std::string name;
  at::Tensor value;     ///< fp32, outside autograd, and updated in place.
  at::Tensor gradient;  ///< Laid out like the value. Each step finds its own in the same memory.
  bool is_hidden_matrix = false;
};

std::vector<at::Tensor> values_of(std::span<const Parameter> parameters);
std::vector<at::Tensor> gradients_of(std::span<const Parameter> parameters);

class Optimizer {
 public:
  virtual ~Optimizer() = default;

  /// `lr` and `applied` are scalars on the device. `applied` is 1, or 0 to change nothing, given
  /// finite gradients. On a GPU it must not read them back, since a graph may be capturing it.
  virtual void step(const at::Tensor& lr, const at::Tensor& applied) = 0;

  /// Under the names that saved runs hold. Writing into the tensors restores a saved state.
  const Tensors& state() const { return state_; }

 protected:
  /// Adds zeros for each parameter, under its name + `suffix`. Gives them all as one flat tensor.
  at::Tensor add_state(std::span<const Parameter> parameters, const char* suffix);

  Tensors state_;
};

/// The one that `config.kind` names.
std::unique_ptr<Optimizer> make_optimizer(const std::vector<Parameter>& parameters,
                                          const OptimizerOptions& options);

// Each is defined in the file of its name.
std::unique_ptr<Optimizer> make_adadelta(const std::vector<Parameter>&, const OptimizerOptions&);
std::unique_ptr<Optimizer> make_adam(const std::vector<Parameter>&, const OptimizerOptions&);
std::unique_ptr<Optimizer> make_muon(const std::vector<Parameter>&, const OptimizerOptions&);

/// Decoupled weight decay on the matrices, which is the same for every optimiser.
void decay_weights(std::span<const Parameter> parameters, double weight_decay, const at::Tensor& lr,
                   const at::Tensor& applied);

/// Muon's Newton-Schulz iteration. Moves the singular values of each of `matrices`
/// [count, rows, columns] close to 1, and leaves rows and columns of zeros as they are.
at::Tensor orthogonalize(const at::Tensor& matrices);

}  // namespace crnn::model
