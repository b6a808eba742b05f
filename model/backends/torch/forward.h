#pragma once

#include "model/backends/torch/tensors.h"
#include "model/graph/tensor_list.h"

// The forward pass in LibTorch, on any device and for autograd too.

namespace crnn::model {

struct ForwardOptions {
  /// The type that the convolutions run in and, on the CPU, the LSTMs' input projections. On a GPU
  /// the sequence layers run in the type of their weights.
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
/// If `widths` is given, line i is the first `widths[i]` columns, and its result does not depend on
/// the rest of the batch. Otherwise every line is taken to be as wide as the batch.
NetworkOutput forward(const Network& network, const Tensors& tensors, const at::Tensor& images,
                      std::span<const int> widths = {}, const ForwardOptions& options = {});

/// Converts bytes [lines, height, width, channels] to the `images` that `forward` takes, laid out
/// channels-last.
at::Tensor normalized_images(const at::Tensor& bytes);

at::Tensor apply_linear(const Linear& layer, const Tensors& tensors, const at::Tensor& x);

struct WorkingOptions {
  at::ScalarType precision = at::kFloat;
  bool fp32_lstms = false;   ///< Keeps the sequence layers in fp32, whatever `precision` is.
  bool with_widths = false;  ///< Whether `forward` will be called with `widths`.
};

/// Prepares the tensors for `forward` on a GPU. The weights of layers that run in `precision` are
/// cast to it once, and each LSTM's weights are moved into one buffer. A tensor that is not cast
/// still shares its data with the original. On the CPU nothing changes.
Tensors working_tensors(const Network& network, Tensors tensors, const WorkingOptions& options);

}  // namespace crnn::model
