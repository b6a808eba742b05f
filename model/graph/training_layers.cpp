#include "model/graph/training_layers.h"

#include <cmath>

namespace crnn::model {
namespace {

// Saved training states use these two tensor names, so they must not change.

std::string training_norm_name(const ConvLayer& layer) {
  return layer.name + ".scaffold";
}

Linear auxiliary_head_of(const Network& network) {
  return {"scaffold.head", network.feature_channels(), network.head.outputs};
}

void fold_training_norm(Weights& weights, const ConvLayer& layer) {
  const auto take = [&](const char* kind) {
    return std::move(weights.extract(layer.training_norm + kind).mapped());
  };
  const Array log_scale = take(".log_scale");
  const Array mean = take(".running_mean");
  const Array variance = take(".running_var");
  Array bias = take(".bias");
  std::vector<float>& kernel = weights.at(layer.name + ".weight").values;
  const std::size_t per_output = kernel.size() / layer.outputs;
  for (int c = 0; c < layer.outputs; ++c) {
    const double scale =
        std::exp(log_scale.values[c]) / std::sqrt(variance.values[c] + kBatchNormEpsilon);
    for (std::size_t i = 0; i < per_output; ++i) kernel[c * per_output + i] *= scale;
    bias.values[c] -= mean.values[c] * scale;
  }
  weights[layer.name + ".bias"] = std::move(bias);
}

}  // namespace

void add_training_norms(Weights& weights, const Network& network) {
  for (const ConvLayer* layer : network.features.convolutions()) {
    if (!layer->norm.empty()) continue;
    const std::string name = training_norm_name(*layer);
    weights[name + ".bias"] = weights.extract(layer->name + ".bias").mapped();
    weights[name + ".log_scale"] = filled({layer->outputs}, 0);
    weights[name + ".running_mean"] = filled({layer->outputs}, 0);
    weights[name + ".running_var"] = filled({layer->outputs}, 1);
  }
}

void add_auxiliary_head(Weights& weights, const Network& network) {
  const Linear head = auxiliary_head_of(network);
  weights[head.weight()] = filled({head.outputs, head.inputs}, 0);
  weights[head.bias()] = weights.at(network.head.bias());
}

Network with_training_layers(Network network, const Weights& weights) {
  for (ConvLayer* layer : network.features.convolutions()) {
    const std::string name = training_norm_name(*layer);
    if (layer->norm.empty() && weights.contains(name + ".bias")) layer->training_norm = name;
  }
  const Linear head = auxiliary_head_of(network);
  if (weights.contains(head.bias())) network.auxiliary_head = head;
  return network;
}

Weights fold_training_layers(Weights weights, const Network& network) {
  const Network trained = with_training_layers(network, weights);
  for (const ConvLayer* layer : trained.features.convolutions()) {
    if (!layer->training_norm.empty()) fold_training_norm(weights, *layer);
  }
  if (trained.auxiliary_head) {
    weights.erase(trained.auxiliary_head->weight());
    weights.erase(trained.auxiliary_head->bias());
  }
  return weights;
}

}  // namespace crnn::model
