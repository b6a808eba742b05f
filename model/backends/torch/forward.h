#pragma once

#include "model/backends/torch/tensors.h"
#include "model/graph/tensor_list.h"

// The forward pass in LibTorch, on any device and for autograd too.

namespace crnn::model {

struct ForwardOptions {
  /// Of the convolutions and, on the CPU, of the products of the LSTMs' inputs. On a GPU the
  /// sequence layers run in the type of their tensors.
  at::ScalarType precision = at::kFloat;
  /// Whether batch norms use and record the batch's statistics.
  bool train_norms = false;
};

/// For a network that gives a map, both tensors are [images, rows, columns, channels], and `frames`
/// counts columns.
struct NetworkOutput {
  at::Tensor features;      ///< [frames, lines, channels], fp32: what the convolutions give.
  at::Tensor logits;        ///< [frames, lines, classes], fp32. Undefined past a line's frames.
  std::vector<int> frames;  ///< [lines]; empty if no widths were given.
};

/// Runs the network on `images` [lines, channels, height, width], with values in [-1, 1].
///
/// With `widths`, line i is the first `widths[i]` columns, and gets the result that it would get
/// alone. Without, every line fills the batch.
NetworkOutput forward(const Network& network, const Tensors& tensors, const at::Tensor& images,
                      std::span<const int> widths = {}, const ForwardOptions& options = {});

/// Turns bytes [lines, height, width, channels] into that input, channels-last.
at::Tensor normalized_images(const at::Tensor& bytes);

at::Tensor apply_linear(const Linear& layer, const Tensors& tensors, const at::Tensor& x);

struct WorkingOptions {
  at::ScalarType precision = at::kFloat;
  bool fp32_lstms = false;   ///< Keeps the sequence layers out of `precision`.
  bool with_widths = false;  ///< Whether `forward` will be given any.
};

/// The tensors as a GPU should get them for `forward`: cast once to `precision` wherever it
/// computes in that, and with each LSTM's in one buffer. Those that are not cast, and all on the
/// CPU, are still the same tensors.
Tensors working_tensors(const Network& network, Tensors tensors, const WorkingOptions& options);

}  // namespace crnn::model
