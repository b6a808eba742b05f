#include "model/export/onnx_value.h"

namespace crnn::model {

OnnxValue OnnxValue::apply(const std::string& op, const std::vector<OnnxValue>& others,
                           const OnnxGraph::Attributes& attributes) const {
  std::vector<std::string> inputs = {name_};
  for (const OnnxValue& other : others) inputs.push_back(other.name_);
  return {*graph_, graph_->node(op, inputs, attributes)};
}

OnnxValue OnnxValue::to_float() const {
  return apply("Cast", {}, {{"to", OnnxGraph::kFloat}});
}

OnnxValue OnnxValue::size(int axis) const {
  return apply("Shape", {}, {{"start", axis}, {"end", axis + 1}}).apply("Squeeze").to_float();
}

OnnxValue OnnxValue::centers() const {
  return constant(0.5).apply("Range", {*this, constant(1)}).reshape({1, 1, 1, -1});
}

OnnxValue OnnxValue::list(const std::vector<OnnxValue>& scalars) {
  std::vector<OnnxValue> rest;
  for (std::size_t i = 1; i < scalars.size(); ++i) rest.push_back(scalars[i].reshape({1}));
  const OnnxValue joined = scalars.front().reshape({1}).apply("Concat", rest, {{"axis", 0}});
  return joined.apply("Cast", {}, {{"to", OnnxGraph::kInt64}});
}

OnnxValue OnnxValue::resize(const OnnxValue& rows, const OnnxValue& columns) const {
  return apply("Resize", {absent(), absent(), list({size(0), size(1), rows, columns})},
               {{"mode", "linear"}});
}

}  // namespace crnn::model
