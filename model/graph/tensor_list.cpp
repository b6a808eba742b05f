#include "model/graph/tensor_list.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data/system/input_error.h"

namespace crnn::model {
namespace {

using TensorList = std::map<std::string, TensorInfo>;

void add(TensorList& tensors, const ConvLayer& layer) {
  const auto add_vector = [&](const std::string& name, Role role) {
    tensors[name] = {{layer.outputs}, role, Part::features};
  };
  const auto [height, width] = layer.window.kernel;
  tensors[layer.name + ".weight"] = {
      {layer.outputs, layer.inputs, height, width}, Role::convolution, Part::features};
  if (!layer.norm.empty()) add_vector(layer.norm + ".weight", Role::norm_scale);
  if (!layer.training_norm.empty()) {
    add_vector(layer.training_norm + ".log_scale", Role::norm_log_scale);
  }
  const std::string& norm = layer.norm.empty() ? layer.training_norm : layer.norm;
  add_vector((norm.empty() ? layer.name : norm) + ".bias", Role::bias);
  if (norm.empty()) return;
  add_vector(norm + ".running_mean", Role::running_mean);
  add_vector(norm + ".running_var", Role::running_variance);
}

void add(TensorList& tensors, const BiLstm& lstm) {
  const std::int64_t gates = 4 * lstm.hidden;
  for (const BiLstm::Direction& names : {lstm.direction(0), lstm.direction(1)}) {
    tensors[names.input_weight] = {{gates, lstm.inputs}, Role::lstm_input, Part::sequence};
    tensors[names.recurrent_weight] = {{gates, lstm.hidden}, Role::lstm_recurrent, Part::sequence};
    tensors[names.input_bias] = {{gates}, Role::bias, Part::sequence};
    tensors[names.recurrent_bias] = {{gates}, Role::bias, Part::sequence};
  }
}

void add(TensorList& tensors, const Linear& linear, Role role, Part part) {
  tensors[linear.weight()] = {{linear.outputs, linear.inputs}, role, part};
  tensors[linear.bias()] = {{linear.outputs}, Role::bias, part};
}

}  // namespace

TensorList list_tensors(const Network& network) {
  TensorList tensors;
  for (const ConvLayer* layer : network.features.convolutions()) add(tensors, *layer);
  for (const auto& [lstm, projection] : network.sequence) {
    add(tensors, lstm);
    add(tensors, projection, Role::projection, Part::sequence);
  }
  add(tensors, network.head, Role::head, Part::head);
  if (network.auxiliary_head) add(tensors, *network.auxiliary_head, Role::head, Part::head);
  return tensors;
}

void check_weights(const Weights& weights, const Network& network, const std::string& source) {
  const auto refuse = [&](const std::string& name, const std::string& fault) {
    throw InputError(fmt::format("{}: tensor '{}' {}", source, name, fault),
                     "only a whole, undamaged VGG or ResNet model with a CTC head can be loaded");
  };
  const TensorList tensors = list_tensors(network);
  for (const auto& [name, info] : tensors) {
    if (!weights.contains(name)) refuse(name, "is missing");
  }
  for (const auto& [name, array] : weights) {
    const auto expected = tensors.find(name);
    if (expected == tensors.end()) refuse(name, "is not part of this network");
    if (array.shape != expected->second.shape) {
      refuse(name, fmt::format("has shape {}, but the network needs {}", array.shape,
                               expected->second.shape));
    }
    if (!std::ranges::all_of(array.values, [](float x) { return std::isfinite(x); })) {
      refuse(name, "holds NaN or infinity");
    }
  }
}

}  // namespace crnn::model
