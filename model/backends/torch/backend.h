#pragma once

#include "model/backends/backend.h"
#include "model/model.h"

namespace crnn::model {

/// Runs the model in LibTorch on `device`, such as `cuda:0`. It waits for the device once a batch.
Backend torch_backend(const Model& model, const std::string& device, Precision precision);

}  // namespace crnn::model
