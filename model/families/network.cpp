#include "model/families/network.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "data/base/input_error.h"

namespace crnn::model {
namespace {

using TensorList = std::map<std::string, TensorInfo>;

/// The windows that an image passes through, in order. A shortcut gives its block's size.
std::vector<Window> windows_of(const Network& network) {
  std::vector<Window> windows;
  for (const ConvBlock& block : network.features) {
    for (const ConvLayer& layer : block.layers) {
      windows.push_back(layer.window);
      if (layer.pool) windows.push_back(*layer.pool);
    }
  }
  return windows;
}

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

Extent Window::apply(Extent input) const {
  const auto along = [](int size, int length, int step, int pad) {
    return size == 0 || size + 2 * pad < length ? 0 : (size + 2 * pad - length) / step + 1;
  };
  return {along(input.height, kernel.height, stride.height, padding.height),
          along(input.width, kernel.width, stride.width, padding.width)};
}

BiLstm::Direction BiLstm::direction(int index) const {
  const char* suffix = index == 0 ? "_l0" : "_l0_reverse";
  return {name + ".weight_ih" + suffix, name + ".weight_hh" + suffix, name + ".bias_ih" + suffix,
          name + ".bias_hh" + suffix};
}

Extent feature_extent(const Network& network, Extent image) {
  for (const Window& window : windows_of(network)) image = window.apply(image);
  return image;
}

Extent smallest_image(const Network& network) {
  Extent image{1, width_for_frames(network, 1)};
  while (feature_extent(network, image).height == 0) ++image.height;
  return image;
}

int width_for_frames(const Network& network, int frames) {
  const std::vector<Window> windows = windows_of(network);
  int width = std::max(frames, 1);
  for (auto last = windows.rbegin(); last != windows.rend(); ++last) {
    const int covered = (width - 1) * last->stride.width + last->kernel.width;
    width = std::max(1, covered - 2 * last->padding.width);
  }
  return width;
}

int receptive_width(const Network& network) {
  int width = 1;
  int stride = 1;
  for (const Window& window : windows_of(network)) {
    width += (window.kernel.width - 1) * stride;
    stride *= window.stride.width;
  }
  return width;
}

int frame_stride(const Network& network) {
  int stride = 1;
  for (const Window& window : windows_of(network)) stride *= window.stride.width;
  return stride;
}

TensorList list_tensors(const Network& network) {
  TensorList tensors;
  for (const ConvBlock& block : network.features) {
    for (const ConvLayer& layer : block.layers) add(tensors, layer);
    if (block.shortcut) add(tensors, *block.shortcut);
  }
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
