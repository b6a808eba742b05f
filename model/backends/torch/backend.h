#pragma once

#include "model/backends/backend.h"
#include "model/model.h"

namespace crnn::model {

/// Runs the model in LibTorch on `device`, such as `cuda:0`. It waits for the device once a batch.
/// A line's text is independent of its batch only in fp32, and with cuDNN's TF32 off.
Backend torch_backend(const Network& network, const Weights& weights, const std::string& device,
                      Precision precision, bool fp32_lstms = false);

}  // namespace crnn::model
