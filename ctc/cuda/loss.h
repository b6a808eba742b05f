// The CTC loss on the current CUDA device. Every pointer is to memory that the device can reach.
//
// The calls only queue kernels on `stream`. They neither allocate nor synchronise, so a CUDA graph
// can capture them, and for the same reason a bad label or length shows as a Status.
// They throw std::invalid_argument for bad sizes or a host pointer, and std::runtime_error when
// CUDA refuses a launch.
#pragma once

#include <cstddef>

#include "ctc/problem.h"

struct CUstream_st;  // cudaStream_t points to this; declaring it spares callers CUDA's headers.

namespace crnn::ctc::cuda {

std::size_t workspace_bytes(const Problem& problem);

// `workspace` holds workspace_bytes(), aligned to 16.
void forward(const Problem& problem, const Outputs& outputs, void* workspace, CUstream_st* stream);

// Follows a forward() with_gradient, any number of times. It reads the logits and the workspace,
// but not the targets or lengths.
void backward(const Problem& problem, const Gradients& gradients, const void* workspace,
              CUstream_st* stream);

}  // namespace crnn::ctc::cuda
