#pragma once

#include "app/config/config.h"
#include "model/network/tensors.h"

namespace crnn {

/// Muon, Adam or Adadelta, with decoupled weight decay on the matrices.
///
/// Muon takes the hidden matrices and leaves the rest to Adam: biases, norms, the first convolution
/// and the heads, whose rows do not belong together as a linear map's do.
class Optimizer {
 public:
  /// Updates `parameters` in place. Each must have a gradient at every step.
  Optimizer(Tensors parameters, const OptimizerConfig& config);

  /// `applied` is a scalar on the device: 1, or 0 to change nothing, given finite gradients.
  void step(double lr, const at::Tensor& applied);

  /// Keyed by parameter name. Writing into the tensors restores a saved state.
  const Tensors& state() const { return state_; }

 private:
  using Names = std::vector<std::string>;

  void decay(const at::Tensor& parameter, double lr, const at::Tensor& applied) const;
  void step_muon(const Names& names, double lr, const at::Tensor& applied);
  void step_adam(double lr, const at::Tensor& applied);
  void step_adadelta(double lr, const at::Tensor& applied);
  std::vector<at::Tensor> state_of(const Names& names, const char* kind) const;

  Tensors parameters_;
  OptimizerConfig config_;
  std::map<Shape, Names> muon_groups_;  ///< By matrix shape: a batch each, for a GPU.
  Names muon_names_;                    ///< The same, largest first: a task each, for a CPU.
  Names others_;
  Tensors state_;
};

/// Moves the singular values of each of `matrices` [count, rows, columns] close to 1.
at::Tensor orthogonalize(const at::Tensor& matrices);

}  // namespace crnn
