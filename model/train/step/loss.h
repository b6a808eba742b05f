#pragma once

#include "model/backends/torch/forward.h"

namespace crnn::model {

/// What a task minimises. On a GPU it runs inside a CUDA graph, so it must not wait for the device.
class Loss {
 public:
  struct Input {
    const Network& network;  ///< With its training layers.
    const Tensors& tensors;
    const NetworkOutput& output;
    std::span<const at::Tensor> targets;  ///< The batch's targets, on the device.
  };

  /// Three fp32 scalars.
  struct Value {
    at::Tensor total;       ///< The loss that is backpropagated.
    at::Tensor reported;    ///< For the metrics: the total without any auxiliary terms.
    at::Tensor infeasible;  ///< The number of samples whose target the network cannot produce.
  };

  virtual ~Loss() = default;
  virtual Value compute(const Input& input) const = 0;
};

}  // namespace crnn::model
