#pragma once

#include "model/backends/backend.h"
#include "model/model.h"

namespace crnn::model {

/// Runs the model in fp32 with our own kernels, and needs no LibTorch.
Backend cpu_backend(const Model& model, int threads);

}  // namespace crnn::model
