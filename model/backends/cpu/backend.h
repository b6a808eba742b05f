#pragma once

#include <optional>

#include "model/backends/backend.h"
#include "model/kernels/int8_matrix.h"
#include "model/model.h"

namespace crnn::model {

/// The kernel for int8 matrix products. If unset, the network runs in fp32.
using Int8 = std::optional<kernels::Int8Kernel>;

inline Int8 int8_if(bool wanted) {
  return wanted ? Int8(kernels::int8_kernels().front()) : std::nullopt;
}

/// Runs the model with our own kernels, and needs no LibTorch. Any number of threads may call it.
Backend cpu_backend(const Network& network, const Weights& weights, int threads,
                    const Int8& int8 = {});

inline Backend cpu_backend(const Model& model, int threads, const Int8& int8 = {}) {
  return cpu_backend(network_of(model.spec.architecture), model.weights, threads, int8);
}

}  // namespace crnn::model
