// EasyOCR's first generation: 29 convolutions, most of them in residual blocks.

#include <fmt/format.h>

#include "model/families/easyocr_stages.h"

namespace crnn::model {
namespace {

constexpr Window kHalveHeightAndWiden{.kernel = {2, 2}, .stride = {2, 1}, .padding = {0, 1}};

/// Builds the graph block by block. `channels` tracks the last block's output channels.
struct BlockList {
  int channels;
  Graph graph = {};

  void add_plain(const std::string& number, int outputs, Window window,
                 std::optional<Window> pool = {}) {
    graph.add({easyocr_conv_name("conv" + number), channels, outputs, window,
               easyocr_conv_name("bn" + number), true, pool});
    channels = outputs;
  }

  void add_residual(int stage, int count, int outputs) {
    for (int i = 0; i < count; ++i) {
      const std::string name = easyocr_conv_name(fmt::format("layer{}.{}.", stage, i));
      Graph::Value skip = graph.output();
      graph.add({name + "conv1", channels, outputs, kSame3x3, name + "bn1"});
      const Graph::Value main =
          graph.add({name + "conv2", outputs, outputs, kSame3x3, name + "bn2", false});
      if (channels != outputs) {
        skip = graph.add(
            {name + "downsample.0", channels, outputs, {}, name + "downsample.1", false}, skip);
      }
      graph.add(Sum(), main, skip);
      channels = outputs;
    }
  }
};

}  // namespace

Network describe_resnet(const Architecture& architecture) {
  const int c = architecture.channels;
  BlockList list{architecture.input_channels};
  list.add_plain("0_1", c / 16, kSame3x3);
  list.add_plain("0_2", c / 8, kSame3x3, kHalveBoth);
  list.add_residual(1, 1, c / 4);
  list.add_plain("1", c / 4, kSame3x3, kHalveBoth);
  list.add_residual(2, 2, c / 2);
  list.add_plain("2", c / 2, kSame3x3, kHalveHeightAndWiden);
  list.add_residual(3, 5, c);
  list.add_plain("3", c, kSame3x3);
  list.add_residual(4, 3, c);
  list.add_plain("4_1", c, kHalveHeightAndWiden);
  list.add_plain("4_2", c, kValid2x2);
  return easyocr_network(std::move(list.graph), architecture);
}

}  // namespace crnn::model
