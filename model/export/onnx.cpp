#include "model/export/onnx.h"

#include "model/export/onnx_graph.h"
#include "model/io/metadata.h"

namespace crnn {
namespace {

static_assert(kBatchNormEpsilon == 1e-5, "BatchNormalization nodes rely on ONNX's default");

OnnxGraph::Attributes window_attributes(const Window& window) {
  const auto [kernel, stride, padding] = window;
  return {{"kernel_shape", Shape{kernel.height, kernel.width}},
          {"strides", Shape{stride.height, stride.width}},
          {"pads", Shape{padding.height, padding.width, padding.height, padding.width}}};
}

Array transposed(const Array& matrix) {
  const std::int64_t rows = matrix.shape[0];
  const std::int64_t columns = matrix.shape[1];
  Array result{{columns, rows}, std::vector<float>(matrix.values.size())};
  for (std::int64_t row = 0; row < rows; ++row) {
    for (std::int64_t column = 0; column < columns; ++column) {
      result.values[column * rows + row] = matrix.values[row * columns + column];
    }
  }
  return result;
}

/// PyTorch stacks the gates as input, forget, cell, output; ONNX as input, output, forget, cell.
void append_gates(std::vector<float>& values, const Array& gates) {
  const std::ptrdiff_t size = std::ssize(gates.values) / 4;
  for (const int gate : {0, 3, 1, 2}) {
    const auto first = gates.values.begin() + gate * size;
    values.insert(values.end(), first, first + size);
  }
}

/// Adds the network's layers to a graph. Each takes and returns the name of a value.
struct Layers {
  OnnxGraph& graph;
  const Weights& weights;

  std::string weight(const std::string& name) { return graph.constant(name, weights.at(name)); }

  std::string conv_unit(const ConvUnit& unit, std::string x) {
    std::vector<std::string> inputs = {x, weight(unit.conv + ".weight")};
    if (unit.norm.empty()) inputs.push_back(weight(unit.conv + ".bias"));
    x = graph.node("Conv", inputs, window_attributes(unit.window));
    if (!unit.norm.empty()) {
      x = graph.node("BatchNormalization",
                     {x, weight(unit.norm + ".weight"), weight(unit.norm + ".bias"),
                      weight(unit.norm + ".running_mean"), weight(unit.norm + ".running_var")});
    }
    if (unit.relu) x = graph.node("Relu", {x});
    if (unit.pool) x = graph.node("MaxPool", {x}, window_attributes(*unit.pool));
    return x;
  }

  std::string conv_block(const Block& block, const std::string& input) {
    std::string x = input;
    for (const ConvUnit& unit : block.units) x = conv_unit(unit, x);
    if (!block.residual) return x;
    const std::string shortcut = block.shortcut ? conv_unit(*block.shortcut, input) : input;
    return graph.node("Relu", {graph.node("Add", {x, shortcut})});
  }

  std::string linear(const std::string& name, const std::string& x) {
    const std::string matrix =
        graph.constant(name + ".weight_transposed", transposed(weights.at(name + ".weight")));
    return graph.node("Add", {graph.node("MatMul", {x, matrix}), weight(name + ".bias")});
  }

  /// [frames, batch, features] to [frames, batch, 2 * hidden].
  std::string bidirectional_lstm(const std::string& name, std::string x, std::int64_t hidden) {
    const std::int64_t features = weights.at(name + ".weight_ih_l0").shape[1];
    Array input{{2, 4 * hidden, features}, {}};
    Array recurrent{{2, 4 * hidden, hidden}, {}};
    Array bias{{2, 8 * hidden}, {}};
    for (const char* direction : {"_l0", "_l0_reverse"}) {
      append_gates(input.values, weights.at(name + ".weight_ih" + direction));
      append_gates(recurrent.values, weights.at(name + ".weight_hh" + direction));
      append_gates(bias.values, weights.at(name + ".bias_ih" + direction));
      append_gates(bias.values, weights.at(name + ".bias_hh" + direction));
    }
    x = graph.node("LSTM",  // [frames, 2, batch, hidden]
                   {x, graph.constant(name + ".W", input), graph.constant(name + ".R", recurrent),
                    graph.constant(name + ".B", bias)},
                   {{"direction", "bidirectional"}, {"hidden_size", hidden}});
    x = graph.node("Transpose", {x}, {{"perm", Shape{0, 2, 1, 3}}});
    return graph.node("Reshape", {x, graph.integers({0, 0, 2 * hidden})});  // 0 keeps a size.
  }
};

}  // namespace

std::string encode_onnx(const Model& model) {
  const Architecture& architecture = model.spec.architecture;
  OnnxGraph graph;
  Layers layers{graph, model.weights};

  std::string x = graph.input(
      "image", {"batch", architecture.input_channels, model.spec.preprocessing.height, "width"});
  for (const Block& block : feature_blocks(architecture)) x = layers.conv_block(block, x);
  x = graph.node("ReduceMean", {x}, {{"axes", Shape{2}}, {"keepdims", 0}});
  // ONNX Runtime's LSTM takes only [frames, batch, features].
  x = graph.node("Transpose", {x}, {{"perm", Shape{2, 0, 1}}});
  for (int layer = 0; architecture.hidden > 0 && layer < kSequenceLayers; ++layer) {
    const std::string name = sequence_layer_name(layer);
    x = layers.bidirectional_lstm(name + ".rnn", x, architecture.hidden);
    x = layers.linear(name + ".linear", x);
  }
  x = graph.node("Transpose", {x}, {{"perm", Shape{1, 0, 2}}});
  graph.output(layers.linear("Prediction", x), "logits", {"batch", "frames", architecture.classes});
  return graph.encode(to_metadata(model.spec));
}

}  // namespace crnn
