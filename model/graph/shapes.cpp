#include "model/graph/shapes.h"

#include <algorithm>

namespace crnn::model {
namespace {

/// The convolution and pooling windows on the main path from the image to the output, in order.
/// Skip connections are left out, since they change neither the size nor the receptive field.
std::vector<Window> windows_of(const Network& network) {
  std::vector<Window> windows;
  for (Graph::Value value = network.features.output(); value != Graph::kImage;) {
    const Graph::Node& node = network.features.nodes()[value - 1];
    if (const auto* layer = std::get_if<ConvLayer>(&node.layer)) {
      if (layer->pool) windows.push_back(*layer->pool);
      windows.push_back(layer->window);
    }
    value = node.input;
  }
  std::ranges::reverse(windows);
  return windows;
}

struct OutputSize {
  Extent operator()(const ConvLayer& layer, Extent size) const {
    return layer.pool.value_or(Window()).apply(layer.window.apply(size));
  }
  Extent operator()(const Upsample& layer, Extent size) const {
    return {size.height * layer.factor.height, size.width * layer.factor.width};
  }
  Extent operator()(const Sum& /*layer*/, Extent size, Extent skip) const {
    return size == skip ? size : Extent{0, 0};
  }
};

}  // namespace

Extent feature_extent(const Network& network, Extent image) {
  return network.features.run(image, OutputSize());
}

Extent smallest_image(const Network& network) {
  Extent image{1, width_for_frames(network, 1)};
  while (feature_extent(network, image).height == 0) ++image.height;
  return image;
}

int width_for_frames(const Network& network, int frames) {
  const std::vector<Window> windows = windows_of(network);
  int width = std::max(frames, 1);
  for (auto last = windows.rbegin(); last != windows.rend(); ++last) {
    const int covered = (width - 1) * last->stride.width + last->kernel.width;
    width = std::max(1, covered - 2 * last->padding.width);
  }
  return width;
}

int receptive_width(const Network& network) {
  int width = 1;
  int stride = 1;
  for (const Window& window : windows_of(network)) {
    width += (window.kernel.width - 1) * stride;
    stride *= window.stride.width;
  }
  return width;
}

int frame_stride(const Network& network) {
  int stride = 1;
  for (const Window& window : windows_of(network)) stride *= window.stride.width;
  return stride;
}

}  // namespace crnn::model
