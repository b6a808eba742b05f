#pragma once

#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "model/graph/layers.h"

namespace crnn::model {

/// The layers that work on images, in running order. Each takes the outputs of earlier ones.
class Graph {
 public:
  /// The image is value 0, and each layer's output is the next number.
  using Value = std::size_t;
  static constexpr Value kImage = 0;

  struct Node {
    std::variant<ConvLayer, Sum, Upsample> layer;
    Value input;
    Value skip;  ///< The second input of a Sum. For other layers it repeats `input`.
  };

  /// Each adds a layer and returns its output. By default the input is the latest value.
  Value add(ConvLayer layer) { return add(std::move(layer), output()); }
  Value add(ConvLayer layer, Value input) { return append({std::move(layer), input, input}); }
  Value add(Upsample layer) { return append({layer, output(), output()}); }
  Value add(Sum layer, Value input, Value skip) { return append({layer, input, skip}); }

  Value output() const { return nodes_.size(); }
  const std::vector<Node>& nodes() const { return nodes_; }

  std::vector<const ConvLayer*> convolutions() const {
    return convolutions_of<const ConvLayer>(nodes_);
  }
  std::vector<ConvLayer*> convolutions() { return convolutions_of<ConvLayer>(nodes_); }

  /// Runs the graph on any type of value: tensors, sizes, or names in an ONNX file. It calls
  /// `apply(layer, input)`, or `apply(sum, input, skip)`. A value is moved into the last layer that
  /// takes it, which frees its memory or lets that layer overwrite it.
  template <typename T>
  T run(T image, const auto& apply) const {
    std::vector<T> values(nodes_.size() + 1);
    values[kImage] = std::move(image);
    for (Value next = 1; const Node& node : nodes_) {
      const auto take = [&](Value value) {
        return last_taken_by_[value] == next ? std::exchange(values[value], T()) : values[value];
      };
      values[next] = std::visit(
          [&]<typename Layer>(const Layer& layer) -> T {
            if constexpr (std::is_same_v<Layer, Sum>) {
              T skip = node.skip == node.input ? values[node.skip] : take(node.skip);
              return apply(layer, take(node.input), std::move(skip));
            } else {
              return apply(layer, take(node.input));
            }
          },
          node.layer);
      ++next;
    }
    return std::move(values.back());
  }

 private:
  Value append(Node node) {
    last_taken_by_.at(node.input) = last_taken_by_.at(node.skip) = output() + 1;
    last_taken_by_.push_back(kImage);
    nodes_.push_back(std::move(node));
    return output();
  }

  template <typename Layer>
  static std::vector<Layer*> convolutions_of(auto& nodes) {
    std::vector<Layer*> layers;
    for (auto& node : nodes) {
      if (Layer* layer = std::get_if<ConvLayer>(&node.layer)) layers.push_back(layer);
    }
    return layers;
  }

  std::vector<Node> nodes_;
  /// For each value, the last layer that takes it, identified by that layer's output.
  std::vector<Value> last_taken_by_ = {kImage};
};

}  // namespace crnn::model
