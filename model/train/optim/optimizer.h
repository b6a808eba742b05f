#pragma once

#include "model/backends/torch/tensors.h"
#include "model/train/optim/optimizer_options.h"

namespace crnn::model {

struct Parameter {
  std::string name;
  at::Tensor value;     ///< fp32, outside autograd, and updated in place.
  at::Tensor gradient;  ///< Laid out like `value`. Every step reuses the same memory.
  bool is_hidden_matrix = false;
};

std::vector<at::Tensor> values_of(std::span<const Parameter> parameters);
std::vector<at::Tensor> gradients_of(std::span<const Parameter> parameters);

class Optimizer {
 public:
  virtual ~Optimizer() = default;

  /// `lr` and `applied` are scalars on the device. `applied` is 1 for a normal step, and 0 for a
  /// skipped one, which changes nothing as long as the gradients are finite. On a GPU this function
  /// must not copy them to the host, because it may be running under CUDA graph capture.
  virtual void step(const at::Tensor& lr, const at::Tensor& applied) = 0;

  /// The state's tensors, under their names in a saved run. Writing into them restores a saved
  /// state.
  const Tensors& state() const { return state_; }

 protected:
  /// Adds a zeroed state tensor for each parameter, named after it plus `suffix`. Returns one flat
  /// tensor, of which they are all views.
  at::Tensor add_state(std::span<const Parameter> parameters, const char* suffix);

  Tensors state_;
};

/// Creates the optimiser that `options.kind` names.
std::unique_ptr<Optimizer> make_optimizer(const std::vector<Parameter>& parameters,
                                          const OptimizerOptions& options);

// These are defined in adadelta.cpp, adam.cpp and muon.cpp.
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
