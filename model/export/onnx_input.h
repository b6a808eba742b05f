#pragma once

#include "data/image/line/preprocessing.h"
#include "model/export/onnx.h"
#include "model/export/onnx_graph.h"

namespace crnn::model {

/// Adds the graph's input, and the preprocessing that this kind of input still needs. Returns the
/// name of the value that feeds the network. Throws InputError if the preprocessing cannot be
/// expressed as a graph.
std::string add_input(OnnxGraph& graph, OnnxInput input, const data::Preprocessing& preprocessing);

}  // namespace crnn::model
