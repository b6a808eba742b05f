// The CTC loss as a LibTorch autograd function, on the CPU or a CUDA device.
#pragma once

#include <cstdint>

#include <ATen/core/Tensor.h>

#include "ctc/reduction.h"
#include "ctc/status.h"

namespace crnn::ctc {

struct LossOptions {
  std::int64_t blank = 0;
  Reduction reduction = Reduction::mean;
  bool zero_infinity = false;  // An infeasible sample's loss is 0 rather than infinite.
  bool batch_first = false;
};

struct Loss {
  at::Tensor value;   // fp32: [N] under Reduction::none, else a scalar
  at::Tensor status;  // [N] int32 on the logits' device, each a Status; 0 is ok
};

// logits:  [T, N, C], or [N, T, C] if batch_first; fp32, bf16 or fp16, before any softmax
// targets: [N, S] padded, or [sum of target_lengths] concatenated
// lengths: [N] each
//
// Targets and lengths are int32 or int64, on any device. All tensors may have any strides.
// Bad arguments throw std::invalid_argument, except that bad labels and lengths get a NaN loss and
// a Status where finding them would mean waiting for the GPU.
Loss loss(const at::Tensor& logits, const at::Tensor& targets, const at::Tensor& input_lengths,
          const at::Tensor& target_lengths, const LossOptions& options = {});

}  // namespace crnn::ctc
