#include "model/export/onnx.h"

#include "model/export/onnx_input.h"
#include "model/io/metadata.h"

namespace crnn::model {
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

  std::string weight(const std::string& name) const {
    return graph.constant(name, weights.at(name));
  }

  std::string operator()(const ConvLayer& layer, std::string x) const {
    std::vector<std::string> inputs = {x, weight(layer.name + ".weight")};
    if (layer.norm.empty()) inputs.push_back(weight(layer.name + ".bias"));
    x = graph.node("Conv", inputs, window_attributes(layer.window));
    if (!layer.norm.empty()) {
      x = graph.node("BatchNormalization",
                     {x, weight(layer.norm + ".weight"), weight(layer.norm + ".bias"),
                      weight(layer.norm + ".running_mean"), weight(layer.norm + ".running_var")});
    }
    if (layer.relu) x = graph.node("Relu", {x});
    if (layer.pool) x = graph.node("MaxPool", {x}, window_attributes(*layer.pool));
    return x;
  }

  std::string operator()(const Sum& layer, const std::string& x, const std::string& skip) const {
    const std::string sum = graph.node("Add", {x, skip});
    return layer.relu ? graph.node("Relu", {sum}) : sum;
  }

  std::string operator()(const Upsample& layer, const std::string& x) const {
    const auto [down, across] = layer.factor;
    const std::string scales =
        graph.floats({{4}, {1, 1, static_cast<float>(down), static_cast<float>(across)}});
    return graph.node("Resize", {x, "", scales}, {{"mode", "nearest"}});
  }

  std::string linear(const Linear& layer, const std::string& x) const {
    const std::string matrix =
        graph.constant(layer.weight() + "_transposed", transposed(weights.at(layer.weight())));
    return graph.node("Add", {graph.node("MatMul", {x, matrix}), weight(layer.bias())});
  }

  /// [frames, batch, features] to [frames, batch, 2 * hidden].
  std::string bidirectional_lstm(const BiLstm& lstm, std::string x) const {
    const std::string& name = lstm.name;
    const std::int64_t hidden = lstm.hidden;
    Array input{{2, 4 * hidden, lstm.inputs}, {}};
    Array recurrent{{2, 4 * hidden, hidden}, {}};
    Array bias{{2, 8 * hidden}, {}};
    for (const BiLstm::Direction& names : {lstm.direction(0), lstm.direction(1)}) {
      append_gates(input.values, weights.at(names.input_weight));
      append_gates(recurrent.values, weights.at(names.recurrent_weight));
      append_gates(bias.values, weights.at(names.input_bias));
      append_gates(bias.values, weights.at(names.recurrent_bias));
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

std::string encode_onnx(const Model& model, OnnxInput input) {
  const Architecture& architecture = model.spec.architecture;
  const Network network = network_of(architecture);
  OnnxGraph graph;
  const Layers layers{graph, model.weights};

  std::string x = add_input(graph, input, model.spec.preprocessing);
  x = network.features.run(x, layers);
  x = graph.node("ReduceMean", {x}, {{"axes", Shape{2}}, {"keepdims", 0}});
  // ONNX Runtime's LSTM takes only [frames, batch, features].
  x = graph.node("Transpose", {x}, {{"perm", Shape{2, 0, 1}}});
  for (const auto& [lstm, projection] : network.sequence) {
    x = layers.linear(projection, layers.bidirectional_lstm(lstm, x));
  }
  x = graph.node("Transpose", {x}, {{"perm", Shape{1, 0, 2}}});
  graph.output(layers.linear(network.head, x), "logits", {"batch", "frames", architecture.classes});
  return graph.encode(to_metadata(model.spec));
}

}  // namespace crnn::model
