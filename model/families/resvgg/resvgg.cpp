// A VGG with three residual blocks, which learns more in a given time than a wider VGG does.

#include "model/easyocr/layer_names.h"

namespace crnn::model {

Network describe_resvgg(const Architecture& architecture) {
  const int c = architecture.channels;
  std::vector<ConvBlock> blocks;
  int inputs = architecture.input_channels;
  const auto add_plain = [&](const std::string& name, int outputs, Window window,
                             std::optional<Window> pool) {
    blocks.emplace_back().layers = {
        {easyocr_conv_name(name), inputs, outputs, window, "", true, pool}};
    inputs = outputs;
  };
  const auto add_residual = [&](const std::string& block) {
    const std::string name = easyocr_conv_name(block + ".");
    blocks.emplace_back().residual = true;
    blocks.back().layers = {{name + "conv1", inputs, inputs, kSame3x3, name + "bn1"},
                            {name + "conv2", inputs, inputs, kSame3x3, name + "bn2", false}};
  };
  add_plain("conv1", c / 6, kSame3x3, kHalveBoth);
  add_plain("conv2", c / 3, kSame3x3, kHalveBoth);
  add_residual("block1");
  add_plain("conv3", c / 2, kSame3x3, kHalveHeight);
  add_residual("block2");
  add_residual("block3");
  add_plain("conv4", 5 * c / 6, kSame3x3, kHalveHeight);
  add_plain("conv5", c, kValid2x2, {});
  return easyocr_network(std::move(blocks), architecture);
}

}  // namespace crnn::model
