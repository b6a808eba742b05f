#pragma once

#include "model/export/onnx_graph.h"

namespace crnn::model {

/// A value in a graph, with the arithmetic of a NumPy array. Each operation adds a node.
class OnnxValue {
 public:
  OnnxValue(OnnxGraph& graph, std::string name) : graph_(&graph), name_(std::move(name)) {}

  const std::string& name() const { return name_; }

  /// Constants of the same graph.
  OnnxValue constant(const Array& array) const { return {*graph_, graph_->floats(array)}; }
  OnnxValue constant(double number) const { return constant({{}, {static_cast<float>(number)}}); }
  OnnxValue integers(const Shape& values) const { return {*graph_, graph_->integers(values)}; }
  /// A placeholder for an optional input that is left out.
  OnnxValue absent() const { return {*graph_, ""}; }

  /// The operator `op`, with this as its first input.
  OnnxValue apply(const std::string& op, const std::vector<OnnxValue>& others = {},
                  const OnnxGraph::Attributes& attributes = {}) const;

  /// `ReduceMean`, `ReduceMin` or `ReduceMax`. The axes stay, with size 1.
  OnnxValue reduce(const std::string& op, const Shape& axes) const {
    return apply(op, {}, {{"axes", axes}});
  }
  OnnxValue sum(const Shape& axes) const { return apply("ReduceSum", {integers(axes)}); }
  OnnxValue mean(const Shape& axes) const { return reduce("ReduceMean", axes); }
  /// The index of the maximum, as a float.
  OnnxValue argmax(int axis) const { return apply("ArgMax", {}, {{"axis", axis}}).to_float(); }
  /// In `shape`, 0 keeps the axis's size, and -1 infers it.
  OnnxValue reshape(const Shape& shape) const { return apply("Reshape", {integers(shape)}); }
  OnnxValue at_least(double low) const { return apply("Max", {constant(low)}); }
  OnnxValue at_most(double high) const { return apply("Min", {constant(high)}); }
  OnnxValue clamp(double low, double high) const { return at_least(low).at_most(high); }
  OnnxValue square() const { return apply("Mul", {*this}); }
  /// Rounds to the nearest integer, with halves rounded up.
  OnnxValue round() const { return apply("Add", {constant(0.5)}).apply("Floor"); }
  OnnxValue to_float() const;

  /// The size of an axis, as a float scalar.
  OnnxValue size(int axis) const;
  /// For a float scalar n, the pixel centres 0.5, 1.5, ..., n - 0.5, along the last of four axes.
  OnnxValue centers() const;
  /// Float scalars as a list of integers, for a shape.
  static OnnxValue list(const std::vector<OnnxValue>& scalars);
  /// Resizes [batch, channels, rows, columns] bilinearly.
  OnnxValue resize(const OnnxValue& rows, const OnnxValue& columns) const;

 private:
  OnnxGraph* graph_;
  std::string name_;
};

/// Converts an operand to an OnnxValue. A number becomes a constant in the graph of `other`.
template <typename T>
OnnxValue operand(const T& value, const OnnxValue& other) {
  if constexpr (std::is_arithmetic_v<T>) {
    return other.constant(static_cast<double>(value));
  } else {
    return value;
  }
}

template <typename A, typename B>
concept OnnxOperands = std::same_as<A, OnnxValue> || std::same_as<B, OnnxValue>;

template <typename A, typename B>
OnnxValue binary(const char* op, const A& a, const B& b) {
  if constexpr (std::is_arithmetic_v<A>) {
    return operand(a, b).apply(op, {b});
  } else {
    return a.apply(op, {operand(b, a)});
  }
}

// clang-format off
template <typename A, OnnxOperands<A> B> OnnxValue operator+(const A& a, const B& b) { return binary("Add", a, b); }
template <typename A, OnnxOperands<A> B> OnnxValue operator-(const A& a, const B& b) { return binary("Sub", a, b); }
template <typename A, OnnxOperands<A> B> OnnxValue operator*(const A& a, const B& b) { return binary("Mul", a, b); }
template <typename A, OnnxOperands<A> B> OnnxValue operator/(const A& a, const B& b) { return binary("Div", a, b); }
// clang-format on

/// 1 where a > b, else 0.
template <typename A, OnnxOperands<A> B>
OnnxValue greater(const A& a, const B& b) {
  return binary("Greater", a, b).to_float();
}

}  // namespace crnn::model
