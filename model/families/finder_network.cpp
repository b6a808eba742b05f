#include "model/families/finder_network.h"

#include <array>
#include <string>

namespace crnn::model {

Network finder_network() {
  // By level, from cells of 4 pixels to cells of 32. Most of the weights are in the coarse levels,
  // where they cost little time.
  constexpr std::array kWidths = {32, 48, 80, 128};
  Network network{
      .features = {}, .head = {"head", kWidths[0], kFinderChannels}, .output = Output::map};
  Graph& graph = network.features;
  const auto name = [](const char* part, int number) { return part + std::to_string(number); };

  graph.add({"stem0", 1, 16, kSame3x3, "", true, kHalveBoth});
  graph.add({"stem1", 16, kWidths[0], kSame3x3, "", true, kHalveBoth});
  std::array<Graph::Value, 3> skips{};
  for (int level = 0; level < 3; ++level) {
    skips[level] = graph.add({name("encoder", level), kWidths[level], kWidths[level], kSame3x3});
    graph.add(
        {name("down", level), kWidths[level], kWidths[level + 1], kSame3x3, "", true, kHalveBoth});
  }
  for (int block = 0; block < 3; ++block) {
    const Graph::Value input = graph.output();
    graph.add({name("context", 2 * block), kWidths[3], kWidths[3], kSame3x3});
    graph.add({name("context", 2 * block + 1), kWidths[3], kWidths[3], kSame3x3, "", false});
    graph.add(Sum(), graph.output(), input);
  }
  for (int level = 2; level >= 0; --level) {
    graph.add({name("up", level), kWidths[level + 1], kWidths[level], kSame3x3, "", false});
    graph.add(Upsample());
    graph.add(Sum(), graph.output(), skips[level]);
    graph.add({name("decoder", level), kWidths[level], kWidths[level], kSame3x3});
  }
  graph.add({"last", kWidths[0], kWidths[0], kSame3x3});
  return network;
}

}  // namespace crnn::model
