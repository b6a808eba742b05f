// A VGG with three residual blocks, which learns more in a given time than a wider VGG does.

#include "model/families/easyocr_stages.h"

namespace crnn::model {

Network describe_resvgg(const Architecture& architecture) {
  const int c = architecture.channels;
  Graph graph;
  int inputs = architecture.input_channels;
  const auto add_plain = [&](const std::string& name, int outputs, Window window,
                             std::optional<Window> pool) {
    graph.add({easyocr_conv_name(name), inputs, outputs, window, "", true, pool});
    inputs = outputs;
  };
  const auto add_residual = [&](const std::string& block) {
    const std::string name = easyocr_conv_name(block + ".");
    const Graph::Value input = graph.output();
    graph.add({name + "conv1", inputs, inputs, kSame3x3, name + "bn1"});
    graph.add({name + "conv2", inputs, inputs, kSame3x3, name + "bn2", false});
    graph.add(Sum(), graph.output(), input);
  };
  add_plain("conv1", c / 6, kSame3x3, kHalveBoth);
  add_plain("conv2", c / 3, kSame3x3, kHalveBoth);
  add_residual("block1");
  add_plain("conv3", c / 2, kSame3x3, kHalveHeight);
  add_residual("block2");
  add_residual("block3");
  add_plain("conv4", 5 * c / 6, kSame3x3, kHalveHeight);
  add_plain("conv5", c, kValid2x2, {});
  return easyocr_network(std::move(graph), architecture);
}

}  // namespace crnn::model
