#include "model/network/network.h"

#include <algorithm>

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include "model/network/convolutions.h"
#include "model/network/cpu/lstm.h"

namespace crnn {
namespace {

/// An LSTM over x [frames, lines, features], with four `parameters` for each direction.
at::Tensor lstm(at::TensorList parameters, const at::Tensor& x) {
  const std::int64_t directions = std::ssize(parameters) / 4;
  const at::Tensor start = at::zeros({directions, x.size(1), parameters[1].size(1)}, x.options());
  // cuDNN can only differentiate a call that was made in training mode.
  return std::get<0>(at::lstm(x, {start, start}, parameters, /*has_biases=*/true, /*num_layers=*/1,
                              /*dropout=*/0, /*train=*/c10::GradMode::is_enabled(),
                              /*bidirectional=*/directions == 2, /*batch_first=*/false));
}

/// Reverses each line of x [frames, lines, features] within its own length.
at::Tensor reverse_lines(const at::Tensor& x, const std::vector<int>& frames) {
  const at::Tensor lengths = at::tensor(frames).to(at::kLong).view({1, -1, 1});
  const at::Tensor time = at::arange(x.size(0)).view({-1, 1, 1});
  const at::Tensor source = lengths.sub(time).sub(1).where(time.lt(lengths), time);
  return x.gather(0, source.to(x.device()).expand_as(x));
}

at::Tensor bidirectional_lstm(const Tensors& tensors, const std::string& name, const at::Tensor& x,
                              const std::vector<int>& frames, at::ScalarType precision) {
  std::vector<at::Tensor> parameters;
  for (const char* direction : {"_l0", "_l0_reverse"}) {
    for (const char* kind : {".weight_ih", ".weight_hh", ".bias_ih", ".bias_hh"}) {
      parameters.push_back(tensors.at(name + kind + direction));
    }
  }
  if (cpu::lstm_suits(x, parameters[1].size(1)))
    return cpu::bidirectional_lstm(x, parameters, frames, precision);
  const at::TensorList both = parameters;
  if (std::ranges::count(frames, x.size(0)) == std::ssize(frames)) return lstm(both, x);
  // A packed sequence would do the same, but oneDNN does not take one.
  const at::Tensor backwards = lstm(both.slice(4), reverse_lines(x, frames));
  return at::cat({lstm(both.slice(0, 4), x), reverse_lines(backwards, frames)}, 2);
}

}  // namespace

NetworkOutput run_network(const Architecture& architecture, const Tensors& tensors,
                          const at::Tensor& images, std::span<const int> widths,
                          const ForwardOptions& options) {
  std::vector<int> frames(widths.begin(), widths.end());
  const at::Tensor features = extract_features(architecture, tensors, images, frames, options);
  // The recurrence stays fp32: it is a small part of the work, and cuDNN has no bf16 LSTM.
  at::Tensor sequence = features;
  for (int layer = 0; architecture.hidden > 0 && layer < kSequenceLayers; ++layer) {
    const std::string name = sequence_layer_name(layer);
    sequence = apply_linear(
        tensors, name + ".linear",
        bidirectional_lstm(tensors, name + ".rnn", sequence, frames, options.precision));
  }
  return {features, apply_linear(tensors, "Prediction", sequence), frames};
}

at::Tensor normalized_images(const at::Tensor& bytes) {
  return bytes.to(at::kFloat).div_(127.5).sub_(1).permute({0, 3, 1, 2});
}

at::Tensor apply_linear(const Tensors& tensors, const std::string& name, const at::Tensor& x) {
  return at::linear(x, tensors.at(name + ".weight"), tensors.at(name + ".bias"));
}

}  // namespace crnn
