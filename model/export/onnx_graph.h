#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "model/export/protobuf.h"
#include "model/graph/weights.h"

namespace crnn::model {

/// Builds an ONNX file in opset 17. Values are known by name, and nodes must come in running order.
class OnnxGraph {
 public:
  using Attribute = std::variant<std::int64_t, Shape, std::string>;
  using Attributes = std::map<std::string, Attribute>;
  /// A size, or the name of one that varies.
  using Dimension = std::variant<std::int64_t, std::string>;

  // Element types, as onnx.proto numbers them.
  static constexpr int kFloat = 1;
  static constexpr int kUint8 = 2;
  static constexpr int kInt64 = 7;

  /// These return the name of the value that they add.
  std::string input(const std::string& name, const std::vector<Dimension>& shape,
                    int type = kFloat);
  std::string constant(const std::string& name, const Array& array);
  std::string floats(const Array& array) { return constant(unique_name("floats"), array); }
  std::string integers(const Shape& values);
  std::string node(const std::string& op, const std::vector<std::string>& inputs,
                   const Attributes& attributes = {});

  /// Makes `value` an output of the graph, called `name`.
  void output(const std::string& value, const std::string& name,
              const std::vector<Dimension>& shape);

  std::string encode(const std::map<std::string, std::string>& metadata) const;

 private:
  std::string unique_name(const std::string& kind);
  void add_node(const std::string& op, const std::vector<std::string>& inputs,
                const std::string& output, const Attributes& attributes);

  ProtoMessage graph_;
  int names_made_ = 0;
};

}  // namespace crnn::model
