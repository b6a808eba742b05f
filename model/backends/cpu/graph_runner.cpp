#include "model/backends/cpu/graph_runner.h"

#include <algorithm>
#include <stdexcept>

#include "model/kernels/activations.h"

namespace crnn::model::cpu {
namespace {

/// A shared pointer, because one layer's output may be the input of several others.
using Value = std::shared_ptr<Activations>;

struct ApplyLayer {
  const std::map<std::string, Convolution>& convolutions;

  Value operator()(const ConvLayer& layer, const Value& x) const {
    return std::make_shared<Activations>(convolutions.at(layer.name).apply(*x));
  }

  Value operator()(const Upsample& layer, const Value& x) const {
    const auto [down, across] = layer.factor;
    Value y = std::make_shared<Activations>(
        Extent{x->size().height * down, x->size().width * across}, x->map.channels);
    for (std::int64_t row = 0; row < y->map.height; ++row) {
      for (std::int64_t column = 0; column < y->map.width; ++column) {
        std::copy_n(x->map.pixel(0, row / down, column / across), x->map.channels,
                    y->map.pixel(0, row, column));
      }
    }
    return y;
  }

  Value operator()(const Sum& layer, Value x, const Value& skip) const {
    if (x->size() != skip->size())
      throw std::logic_error("the image's size does not suit a skip connection");
    if (x.use_count() > 1) {
      const Value kept =
          std::exchange(x, std::make_shared<Activations>(x->size(), x->map.channels));
      std::ranges::copy(kept->values(), x->values().begin());
    }
    kernels::add_and_activate(x->values(), skip->values(), layer.relu);
    return x;
  }
};

}  // namespace

GraphRunner::GraphRunner(Graph graph, const Weights& weights, kernels::Threads threads,
                         const Int8& int8)
    : graph_(std::move(graph)) {
  for (const Graph::Node& node : graph_.nodes()) {
    const auto* layer = std::get_if<ConvLayer>(&node.layer);
    if (layer == nullptr) continue;
    // The input image's channels are not padded, but those of every layer's output are.
    const std::int64_t channels =
        node.input == Graph::kImage ? layer->inputs : kernels::padded(layer->inputs);
    convolutions_.try_emplace(layer->name, *layer, weights, channels, threads, int8);
  }
}

Activations GraphRunner::run(Activations image) const {
  return std::move(
      *graph_.run(std::make_shared<Activations>(std::move(image)), ApplyLayer{convolutions_}));
}

}  // namespace crnn::model::cpu
