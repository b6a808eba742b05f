#pragma once

#include "data/image/line/preprocessing.h"
#include "model/export/onnx.h"
#include "model/export/onnx_graph.h"

namespace crnn::model {

/// Adds the graph's input, and the part of the preprocessing that is left after it. Gives the name
/// of what the network takes. Throws InputError for preprocessing that has no graph.
std::string add_input(OnnxGraph& graph, OnnxInput input, const data::Preprocessing& preprocessing);

}  // namespace crnn::model
