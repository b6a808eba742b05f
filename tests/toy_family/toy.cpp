// A family that has no shape and no name in common with EasyOCR's: a strided 5x5 convolution, a
// frame every two pixels, no batch norm, an upsampled path with a skip connection, and one BiLSTM.

#include "model/families/table.h"

namespace crnn::model {

Network describe_toy(const Architecture& architecture) {
  const int c = architecture.channels;
  const int hidden = architecture.hidden;
  constexpr Window kStem{.kernel = {5, 5}, .stride = {2, 2}, .padding = {2, 2}};
  constexpr Window kQuarterHeight{.kernel = {4, 1}, .stride = {4, 1}};
  Network network;
  Graph& graph = network.features;
  const Graph::Value stem =
      graph.add({"stem", architecture.input_channels, c / 2, kStem, "", true, kHalveHeight});
  graph.add({"coarse", c / 2, c / 2, kSame3x3, "", true, kHalveHeight});
  graph.add(Upsample{{2, 1}});
  graph.add(Sum{.relu = false}, graph.output(), stem);
  graph.add({"body", c / 2, c, kSame3x3, "", true, kQuarterHeight});
  graph.add({"neck", c, c, {.kernel = {2, 3}}});
  if (hidden > 0) network.sequence = {{{"lstm", c, hidden}, {"mix", 2 * hidden, hidden}}};
  network.head = {"out", hidden > 0 ? hidden : c, architecture.classes};
  return network;
}

}  // namespace crnn::model
