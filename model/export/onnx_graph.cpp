#include "model/export/onnx_graph.h"

#include <bit>
#include <limits>

#include "data/system/input_error.h"

namespace crnn::model {
namespace {

static_assert(std::endian::native == std::endian::little, "ONNX's raw data is little-endian");

// ONNX Runtime has read these since version 1.13.
constexpr int kIrVersion = 8;
constexpr int kOpset = 17;

// Field numbers and enumerations of onnx.proto.
// clang-format off
struct ModelField { enum { ir_version = 1, producer = 2, graph = 7, opset = 8, metadata = 14 }; };
struct OpsetField { enum { domain = 1, version = 2 }; };
struct EntryField { enum { key = 1, value = 2 }; };
struct GraphField { enum { node = 1, name = 2, initializer = 5, input = 11, output = 12 }; };
struct NodeField { enum { input = 1, output = 2, name = 3, op_type = 4, attribute = 5 }; };
struct AttributeField { enum { name = 1, integer = 3, text = 4, integers = 8, type = 20 }; };
struct AttributeType { enum { integer = 2, text = 3, integers = 7 }; };
struct TensorField { enum { dims = 1, data_type = 2, name = 8, raw_data = 9 }; };
struct ValueInfoField { enum { name = 1, type = 2 }; };
struct TypeField { enum { tensor_type = 1 }; };
struct TensorTypeField { enum { elem_type = 1, shape = 2 }; };
struct ShapeField { enum { dim = 1 }; };
struct DimensionField { enum { value = 1, param = 2 }; };
// clang-format on

template <typename Number>
ProtoMessage tensor(const std::string& name, int data_type, const Shape& shape,
                    const std::vector<Number>& values) {
  ProtoMessage message;
  for (const std::int64_t size : shape) message.add(TensorField::dims, size);
  const std::string_view raw(reinterpret_cast<const char*>(values.data()),
                             values.size() * sizeof(Number));
  message.add(TensorField::data_type, data_type).add(TensorField::name, name);
  message.add(TensorField::raw_data, raw);
  return message;
}

ProtoMessage value_info(const std::string& name, const std::vector<OnnxGraph::Dimension>& shape,
                        int element_type) {
  ProtoMessage dimensions;
  for (const OnnxGraph::Dimension& dimension : shape) {
    ProtoMessage message;
    if (const auto* size = std::get_if<std::int64_t>(&dimension)) {
      message.add(DimensionField::value, *size);
    } else {
      message.add(DimensionField::param, std::get<std::string>(dimension));
    }
    dimensions.add(ShapeField::dim, message);
  }
  ProtoMessage type;
  type.add(TensorTypeField::elem_type, element_type).add(TensorTypeField::shape, dimensions);
  return ProtoMessage()
      .add(ValueInfoField::name, name)
      .add(ValueInfoField::type, ProtoMessage().add(TypeField::tensor_type, type));
}

ProtoMessage attribute(const std::string& name, const OnnxGraph::Attribute& value) {
  ProtoMessage message;
  message.add(AttributeField::name, name);
  if (const auto* integer = std::get_if<std::int64_t>(&value)) {
    message.add(AttributeField::integer, *integer)
        .add(AttributeField::type, AttributeType::integer);
  } else if (const auto* text = std::get_if<std::string>(&value)) {
    message.add(AttributeField::text, *text).add(AttributeField::type, AttributeType::text);
  } else {
    for (const std::int64_t item : std::get<Shape>(value)) {
      message.add(AttributeField::integers, item);
    }
    message.add(AttributeField::type, AttributeType::integers);
  }
  return message;
}

}  // namespace

std::string OnnxGraph::input(const std::string& name, const std::vector<Dimension>& shape,
                             int type) {
  graph_.add(GraphField::input, value_info(name, shape, type));
  return name;
}

std::string OnnxGraph::constant(const std::string& name, const Array& array) {
  graph_.add(GraphField::initializer, tensor(name, kFloat, array.shape, array.values));
  return name;
}

std::string OnnxGraph::integers(const Shape& values) {
  std::string name = unique_name("integers");
  graph_.add(GraphField::initializer, tensor(name, kInt64, {std::ssize(values)}, values));
  return name;
}

std::string OnnxGraph::node(const std::string& op, const std::vector<std::string>& inputs,
                            const Attributes& attributes) {
  std::string name = unique_name(op);
  add_node(op, inputs, name, attributes);
  return name;
}

void OnnxGraph::output(const std::string& value, const std::string& name,
                       const std::vector<Dimension>& shape) {
  add_node("Identity", {value}, name, {});
  graph_.add(GraphField::output, value_info(name, shape, kFloat));
}

std::string OnnxGraph::encode(const std::map<std::string, std::string>& metadata) const {
  ProtoMessage model;
  model.add(ModelField::ir_version, kIrVersion).add(ModelField::producer, "crnn");
  model.add(ModelField::graph, ProtoMessage(graph_).add(GraphField::name, "crnn"));
  model.add(ModelField::opset,
            ProtoMessage().add(OpsetField::domain, "").add(OpsetField::version, kOpset));
  for (const auto& [key, value] : metadata) {
    model.add(ModelField::metadata,
              ProtoMessage().add(EntryField::key, key).add(EntryField::value, value));
  }
  if (std::ssize(model.bytes()) > std::numeric_limits<std::int32_t>::max()) {
    throw InputError("the model is larger than 2 GiB, the most that one ONNX file can hold",
                     "train a smaller model, or export with --to easyocr");
  }
  return model.bytes();
}

std::string OnnxGraph::unique_name(const std::string& kind) {
  return kind + "_" + std::to_string(names_made_++);
}

void OnnxGraph::add_node(const std::string& op, const std::vector<std::string>& inputs,
                         const std::string& output, const Attributes& attributes) {
  ProtoMessage message;
  for (const std::string& name : inputs) message.add(NodeField::input, name);
  message.add(NodeField::output, output).add(NodeField::name, output).add(NodeField::op_type, op);
  for (const auto& [name, value] : attributes) {
    message.add(NodeField::attribute, attribute(name, value));
  }
  graph_.add(GraphField::node, message);
}

}  // namespace crnn::model
