// The loss on a device other than the CPU, on LibTorch's current stream. The tests' stand-in device
// replaces device.cpp.
#pragma once

#include <cstddef>

#include <c10/core/Device.h>

#include "ctc/problem.h"

namespace crnn::ctc::device {

// Throws std::invalid_argument if this build has no kernels for it.
void require_kernels(c10::Device device);

std::size_t workspace_bytes(const Problem& problem);
void forward(const Problem& problem, const Outputs& outputs, void* workspace);
void backward(const Problem& problem, const Gradients& gradients, const void* workspace);

}  // namespace crnn::ctc::device
