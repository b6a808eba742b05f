#include "model/export/onnx_input.h"

#include "data/system/input_error.h"
#include "model/export/onnx_normalization.h"

// Images are [batch, channels, rows, columns], from 0 to 255.

namespace crnn::model {
namespace {

using data::Padding;
using data::Preprocessing;
using data::ResizeFilter;
using Value = OnnxValue;

/// Opset 17 cannot average as it shrinks, so each pixel is the mean of enough bilinear samples.
Value resized_by_area(const Value& image, const Value& rows, const Value& columns) {
  const Value down = (image.size(2) / rows).apply("Ceil");
  const Value along = (image.size(3) / columns).apply("Ceil");
  const Value samples = image.resize(rows * down, columns * along);
  const Value shape = Value::list({image.size(0), image.size(1), rows, down, columns, along});
  return samples.apply("Reshape", {shape})
      .apply("ReduceMean", {}, {{"axes", Shape{3, 5}}, {"keepdims", 0}});
}

/// The scaling and padding of `data::scale_image`.
Value scaled(const Value& image, const Preprocessing& preprocessing) {
  const Value height = image.constant(preprocessing.height);
  const Value exact = height * image.size(3) / image.size(2);
  Value columns = preprocessing.filter == ResizeFilter::area      ? exact.round()
                  : preprocessing.filter == ResizeFilter::bicubic ? exact.apply("Ceil")
                                                                  : exact.apply("Floor");
  columns =
      columns.clamp(1, preprocessing.max_width > 0 ? preprocessing.max_width : data::kMaxWidth);
  if (preprocessing.padding == Padding::stretch) columns = image.constant(preprocessing.max_width);
  const Value line = preprocessing.filter == ResizeFilter::bilinear
                         ? image.resize(height, columns)
                         : resized_by_area(image, height, columns);

  const int margin = preprocessing.height / 4;
  const Value width = preprocessing.has_fixed_width() ? image.constant(preprocessing.max_width)
                      : preprocessing.padding == Padding::margin
                          ? columns + margin
                          : (columns / height).apply("Ceil") * height;
  std::vector<Value> pads(7, image.constant(0));
  pads.push_back(width.at_least(data::kMinWidth) - columns);
  return line.apply("Pad", {Value::list(pads)}, {{"mode", "edge"}});
}

/// Keeps a large scan from being sampled too sparsely, and makes it cheap.
Value shrunk_for_normalizing(const Value& image, int height) {
  const Value rows = image.size(2).at_most(3 * height);
  return resized_by_area(image, rows, (image.size(3) * rows / image.size(2)).round().at_least(1));
}

}  // namespace

std::string add_input(OnnxGraph& graph, OnnxInput input, const Preprocessing& preprocessing) {
  const int height = preprocessing.height;
  const int channels = preprocessing.channels;
  if (input == OnnxInput::image) {
    if (!preprocessing.normalize) return graph.input("image", {"batch", channels, height, "width"});
    throw InputError(
        "this model finds and scales the text in each image itself, and would misread images that "
        "are scaled already",
        "export it with the default input, pixels");
  }
  if (preprocessing.contrast > 0) {
    throw InputError("the graph cannot hold model.contrast",
                     preprocessing.normalize ? "train without it; normalising does its work"
                                             : "export with --input image, and preprocess outside");
  }

  std::vector<OnnxGraph::Dimension> shape = {"height", "width"};
  if (channels > 1) shape.emplace_back(channels);
  Value image = Value(graph, graph.input("pixels", shape, OnnxGraph::kUint8)).to_float();
  image = image.reshape({0, 0, channels, 1}).apply("Transpose", {}, {{"perm", Shape{3, 2, 0, 1}}});
  if (preprocessing.normalize)
    image = normalize_lines(shrunk_for_normalizing(image, height), preprocessing);
  return (scaled(image, preprocessing) / 127.5 - 1).name();
}

}  // namespace crnn::model
