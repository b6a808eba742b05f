#pragma once

#include "model/graph/network.h"

namespace crnn::model {

/// A small U-Net. Its map has two classes and half the image's size, which must be a multiple of 4.
inline Network toy_map_network() {
  Network network{.features = {}, .head = {"head", 16, 2}, .output = Output::map};
  Graph& graph = network.features;
  const Graph::Value fine = graph.add({"fine", 1, 16, kSame3x3, "", true, kHalveBoth});
  graph.add({"down", 16, 24, kSame3x3, "down_norm", true, kHalveBoth});
  graph.add({"coarse", 24, 16, kSame3x3});
  graph.add(Upsample());
  const Graph::Value joined = graph.add(Sum(), graph.output(), fine);
  // A Sum may not overwrite `joined`, which is needed again.
  graph.add(Sum{.relu = false}, joined, graph.add({"mix", 16, 16, kSame3x3}));
  graph.add(Sum(), graph.output(), joined);
  return network;
}

}  // namespace crnn::model
