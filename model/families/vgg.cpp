// EasyOCR's second generation, and our default: seven convolutions.

#include "model/families/easyocr_stages.h"

namespace crnn::model {

Network describe_vgg(const Architecture& architecture) {
  const int c = architecture.channels;
  // A layer is named by its index in EasyOCR's nn.Sequential, which counts ReLUs and pools too.
  const auto at = [](int index) { return easyocr_conv_name(std::to_string(index)); };
  const ConvLayer layers[] = {
      // Name, inputs, outputs, window, batch norm, ReLU, max-pool.
      {at(0), architecture.input_channels, c / 8, kSame3x3, "", true, kHalveBoth},
      {at(3), c / 8, c / 4, kSame3x3, "", true, kHalveBoth},
      {at(6), c / 4, c / 2, kSame3x3},
      {at(8), c / 2, c / 2, kSame3x3, "", true, kHalveHeight},
      {at(11), c / 2, c, kSame3x3, at(12)},
      {at(14), c, c, kSame3x3, at(15), true, kHalveHeight},
      {at(18), c, c, kValid2x2},
  };
  Graph graph;
  for (const ConvLayer& layer : layers) graph.add(layer);
  return easyocr_network(std::move(graph), architecture);
}

}  // namespace crnn::model
