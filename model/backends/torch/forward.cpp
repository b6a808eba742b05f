#include "model/backends/torch/forward.h"

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include "model/backends/torch/convolutions.h"
#include "model/backends/torch/cpu_kernels.h"
#include "model/backends/torch/cudnn.h"

namespace crnn::model {
namespace {

constexpr std::size_t kTensorsPerDirection = 4;

/// The names of the LSTM's tensors, in the order that `at::lstm` takes them.
std::vector<std::string> tensor_names(const BiLstm& lstm) {
  std::vector<std::string> names;
  for (const BiLstm::Direction& own : {lstm.direction(0), lstm.direction(1)}) {
    names.insert(names.end(),
                 {own.input_weight, own.recurrent_weight, own.input_bias, own.recurrent_bias});
  }
  return names;
}

std::vector<at::Tensor> parameters_of(const BiLstm& lstm, const Tensors& tensors) {
  std::vector<at::Tensor> parameters;
  for (const std::string& name : tensor_names(lstm)) parameters.push_back(tensors.at(name));
  return parameters;
}

/// Runs an LSTM over x [frames, lines, features]. It is bidirectional if `parameters` holds the
/// tensors of two directions.
at::Tensor run_lstm(at::TensorList parameters, const at::Tensor& x) {
  const std::int64_t directions = std::ssize(parameters) / kTensorsPerDirection;
  const at::Tensor start = at::zeros({directions, x.size(1), parameters[1].size(1)}, x.options());
  // cuDNN can only differentiate a call that was made in training mode.
  return std::get<0>(at::lstm(x, {start, start}, parameters, /*has_biases=*/true, /*num_layers=*/1,
                              /*dropout=*/0, /*train=*/c10::GradMode::is_enabled(),
                              /*bidirectional=*/directions == 2, /*batch_first=*/false));
}

/// Indices [frames, lines, 1] that reverse each line within its own length.
at::Tensor reversal(const std::vector<int>& frames, const at::Tensor& x) {
  const at::Tensor lengths = at::tensor(frames).to(at::kLong).view({1, -1, 1});
  const at::Tensor time = at::arange(x.size(0)).view({-1, 1, 1});
  return upload(lengths.sub(time).sub(1).where(time.lt(lengths), time), x.device());
}

at::Tensor bidirectional_lstm(const std::vector<at::Tensor>& parameters, const at::Tensor& x,
                              const std::vector<int>& frames, at::ScalarType precision) {
  if (cpu_lstm_applies(x, parameters[1].size(1))) return cpu_lstm(x, parameters, frames, precision);
  const at::TensorList both = parameters;
  if (frames.empty()) return run_lstm(both, x);
  // The backward direction must start at each line's own end, so each line is reversed within its
  // length. A packed sequence would do this, but oneDNN does not support one.
  const at::Tensor indices = reversal(frames, x);
  const auto reverse = [&](const at::Tensor& y) { return y.gather(0, indices.expand_as(y)); };
  return at::cat({run_lstm(both.slice(0, kTensorsPerDirection), x),
                  reverse(run_lstm(both.slice(kTensorsPerDirection), reverse(x)))},
                 2);
}

}  // namespace

NetworkOutput forward(const Network& network, const Tensors& tensors, const at::Tensor& images,
                      std::span<const int> widths, const ForwardOptions& options) {
  std::vector<int> frames(widths.begin(), widths.end());
  const at::Tensor features = extract_features(network, tensors, images, frames, options);
  at::Tensor x = features;
  for (const auto& [lstm, projection] : network.sequence) {
    const std::vector<at::Tensor> parameters = parameters_of(lstm, tensors);
    x = bidirectional_lstm(parameters, x.to(parameters[0].scalar_type()), frames,
                           options.precision);
    x = apply_linear(projection, tensors, x);
  }
  return {features, apply_linear(network.head, tensors, x.to(at::kFloat)), frames};
}

at::Tensor normalized_images(const at::Tensor& bytes) {
  return bytes.to(at::kFloat).div_(127.5).sub_(1).permute({0, 3, 1, 2});
}

at::Tensor apply_linear(const Linear& layer, const Tensors& tensors, const at::Tensor& x) {
  return model::linear(x, tensors.at(layer.weight()), tensors.at(layer.bias()));
}

Tensors working_tensors(const Network& network, Tensors tensors, const WorkingOptions& options) {
  if (tensors.begin()->second.is_cpu()) return tensors;
  const auto [precision, fp32_lstms, with_widths] = options;
  const bool cast_sequence = !fp32_lstms && cudnn_lstm_supports(precision);
  for (const auto& [name, info] : list_tensors(network)) {
    if (info.role == Role::convolution || (info.part == Part::sequence && cast_sequence)) {
      tensors.at(name) = tensors.at(name).to(precision);
    }
  }
  for (const SequenceLayer& layer : network.sequence) {
    const std::vector<at::Tensor> parameters = parameters_of(layer.lstm, tensors);
    const std::size_t per_call = with_widths ? kTensorsPerDirection : parameters.size();
    for (std::size_t first = 0; first < parameters.size(); first += per_call) {
      flatten_lstm_weights(at::TensorList(parameters).slice(first, per_call));
    }
  }
  return tensors;
}

}  // namespace crnn::model
