#pragma once

#include <span>

#include "model/architecture.h"
#include "model/network/tensors.h"

namespace crnn {

struct ForwardOptions {
  /// The type of the convolutions and, on the CPU, of the products of the LSTMs' inputs. The
  /// tensors themselves stay fp32.
  at::ScalarType precision = at::kFloat;
  /// Whether batch norms use and record the batch's statistics.
  bool train_norms = false;
};

struct NetworkOutput {
  at::Tensor features;      ///< [frames, lines, channels], fp32: what the convolutions give.
  at::Tensor logits;        ///< [frames, lines, classes], fp32. Undefined past a line's frames.
  std::vector<int> frames;  ///< [lines]
};

/// Runs the network on `images` [lines, channels, height, width], with values in [-1, 1].
///
/// Line i is the first `widths[i]` columns, and gets the result that it would get alone.
NetworkOutput run_network(const Architecture& architecture, const Tensors& tensors,
                          const at::Tensor& images, std::span<const int> widths,
                          const ForwardOptions& options = {});

/// Turns bytes [lines, height, width, channels] into that input, channels-last.
at::Tensor normalized_images(const at::Tensor& bytes);

/// x W^T + b, with the tensors `name`.weight and `name`.bias.
at::Tensor apply_linear(const Tensors& tensors, const std::string& name, const at::Tensor& x);

}  // namespace crnn
