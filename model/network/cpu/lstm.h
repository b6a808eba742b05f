#pragma once

#include <span>

#include <ATen/core/Tensor.h>

// oneDNN's LSTM makes its threads meet at every frame, prepares itself anew for every shape, and
// cannot take lines of different lengths. Here each thread has a direction and some lines to
// itself.

namespace crnn::cpu {

/// Whether `bidirectional_lstm` can take x and this size of state.
bool lstm_suits(const at::Tensor& x, std::int64_t hidden);

/// Runs over x [frames, lines, features], for autograd too, and gives [frames, lines, 2 x hidden]
/// with zeros past each line's `frames`. `parameters` are as `at::lstm` takes them. x is
/// multiplied in `precision`, and all else is fp32.
at::Tensor bidirectional_lstm(const at::Tensor& x, std::span<const at::Tensor> parameters,
                              const std::vector<int>& frames,
                              at::ScalarType precision = at::kFloat);

}  // namespace crnn::cpu
