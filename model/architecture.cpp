#include "model/architecture.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "data/io/input_error.h"

namespace crnn {
namespace {

std::string conv_net(const std::string& name) {
  return name.empty() ? name : "FeatureExtraction.ConvNet." + name;
}

/// Appends blocks, each taking the channels that the one before gives.
struct BlockList {
  int channels;
  std::vector<Block> blocks = {};

  void plain(const std::string& conv, const std::string& norm, int outputs, Window window,
             std::optional<Window> pool = {}) {
    blocks.emplace_back().units = {
        {conv_net(conv), conv_net(norm), channels, outputs, window, true, pool}};
    channels = outputs;
  }

  void residual(const std::string& layer, int count, int outputs) {
    for (int i = 0; i < count; ++i) {
      const std::string name = conv_net(fmt::format("{}.{}.", layer, i));
      Block block{.units = {{name + "conv1", name + "bn1", channels, outputs, kSame3x3},
                            {name + "conv2", name + "bn2", outputs, outputs, kSame3x3, false}},
                  .residual = true};
      if (channels != outputs) {
        block.shortcut = {
            name + "downsample.0", name + "downsample.1", channels, outputs, {}, false};
      }
      blocks.push_back(block);
      channels = outputs;
    }
  }
};

std::vector<Block> vgg(int input_channels, int c) {
  BlockList list{input_channels};
  list.plain("0", "", c / 8, kSame3x3, kHalveBoth);
  list.plain("3", "", c / 4, kSame3x3, kHalveBoth);
  list.plain("6", "", c / 2, kSame3x3);
  list.plain("8", "", c / 2, kSame3x3, kHalveHeight);
  list.plain("11", "12", c, kSame3x3);
  list.plain("14", "15", c, kSame3x3, kHalveHeight);
  list.plain("18", "", c, kValid2x2);
  return list.blocks;
}

std::vector<Block> resnet(int input_channels, int c) {
  BlockList list{input_channels};
  list.plain("conv0_1", "bn0_1", c / 16, kSame3x3);
  list.plain("conv0_2", "bn0_2", c / 8, kSame3x3, kHalveBoth);
  list.residual("layer1", 1, c / 4);
  list.plain("conv1", "bn1", c / 4, kSame3x3, kHalveBoth);
  list.residual("layer2", 2, c / 2);
  list.plain("conv2", "bn2", c / 2, kSame3x3, kHalveHeightAndWiden);
  list.residual("layer3", 5, c);
  list.plain("conv3", "bn3", c, kSame3x3);
  list.residual("layer4", 3, c);
  list.plain("conv4_1", "bn4_1", c, kHalveHeightAndWiden);
  list.plain("conv4_2", "bn4_2", c, kValid2x2);
  return list.blocks;
}

using Shapes = std::map<std::string, Shape>;

void add_unit(Shapes& shapes, const ConvUnit& unit) {
  const Extent kernel = unit.window.kernel;
  shapes[unit.conv + ".weight"] = {unit.outputs, unit.inputs, kernel.height, kernel.width};
  if (unit.norm.empty()) {
    shapes[unit.conv + ".bias"] = {unit.outputs};
    return;
  }
  for (const char* name : {".weight", ".bias", ".running_mean", ".running_var"}) {
    shapes[unit.norm + name] = {unit.outputs};
  }
}

void add_linear(Shapes& shapes, const std::string& name, std::int64_t inputs, int outputs) {
  shapes[name + ".weight"] = {outputs, inputs};
  shapes[name + ".bias"] = {outputs};
}

std::string shape_text(const Shape& shape) {
  std::string text;
  for (const std::int64_t size : shape) text += fmt::format("{}{}", text.empty() ? "" : ", ", size);
  return "[" + text + "]";
}

}  // namespace

Extent Window::apply(Extent input) const {
  const auto along = [](int size, int length, int step, int pad) {
    return size == 0 || size + 2 * pad < length ? 0 : (size + 2 * pad - length) / step + 1;
  };
  return {along(input.height, kernel.height, stride.height, padding.height),
          along(input.width, kernel.width, stride.width, padding.width)};
}

std::vector<Block> feature_blocks(const Architecture& architecture) {
  return (architecture.backbone == Backbone::vgg ? vgg : resnet)(architecture.input_channels,
                                                                 architecture.channels);
}

Extent feature_extent(const Architecture& architecture, Extent image) {
  for (const Block& block : feature_blocks(architecture)) {
    for (const ConvUnit& unit : block.units) {
      image = unit.window.apply(image);
      if (unit.pool) image = unit.pool->apply(image);
    }
  }
  return image;
}

Extent smallest_image(const Architecture& architecture) {
  Extent image;
  while (feature_extent(architecture, image).height == 0) ++image.height;
  while (feature_extent(architecture, image).width == 0) ++image.width;
  return image;
}

int width_for_frames(Backbone backbone, int frames) {
  return 4 * std::max(1, backbone == Backbone::vgg ? frames + 1 : frames - 1);
}

std::string sequence_layer_name(int layer) {
  return fmt::format("SequenceModeling.{}", layer);
}

Shapes tensor_shapes(const Architecture& architecture) {
  Shapes shapes;
  for (const Block& block : feature_blocks(architecture)) {
    for (const ConvUnit& unit : block.units) add_unit(shapes, unit);
    if (block.shortcut) add_unit(shapes, *block.shortcut);
  }
  const std::int64_t hidden = architecture.hidden;
  std::int64_t features = architecture.channels;
  for (int layer = 0; hidden > 0 && layer < kSequenceLayers; ++layer) {
    const std::string name = sequence_layer_name(layer);
    for (const char* direction : {"_l0", "_l0_reverse"}) {
      shapes[name + ".rnn.weight_ih" + direction] = {4 * hidden, features};
      shapes[name + ".rnn.weight_hh" + direction] = {4 * hidden, hidden};
      shapes[name + ".rnn.bias_ih" + direction] = {4 * hidden};
      shapes[name + ".rnn.bias_hh" + direction] = {4 * hidden};
    }
    add_linear(shapes, name + ".linear", 2 * hidden, architecture.hidden);
    features = hidden;
  }
  add_linear(shapes, "Prediction", features, architecture.classes);
  return shapes;
}

void check_weights(const Weights& weights, const Architecture& architecture,
                   const std::string& source) {
  check_weights(weights, tensor_shapes(architecture), source);
}

void check_weights(const Weights& weights, const Shapes& shapes, const std::string& source) {
  const auto refuse = [&](const std::string& name, const std::string& fault) {
    throw InputError(fmt::format("{}: tensor '{}' {}", source, name, fault),
                     "only a whole, undamaged VGG or ResNet model with a CTC head can be loaded");
  };
  for (const auto& [name, shape] : shapes) {
    if (!weights.contains(name)) refuse(name, "is missing");
  }
  for (const auto& [name, array] : weights) {
    const auto expected = shapes.find(name);
    if (expected == shapes.end()) refuse(name, "is not part of this network");
    if (array.shape != expected->second) {
      refuse(name, fmt::format("has shape {}, but the network needs {}", shape_text(array.shape),
                               shape_text(expected->second)));
    }
    if (!std::ranges::all_of(array.values, [](float x) { return std::isfinite(x); })) {
      refuse(name, "holds NaN or infinity");
    }
  }
}

}  // namespace crnn
