#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/text/names.h"
#include "model/weights.h"

namespace crnn {

enum class Backbone { vgg, resnet };

constexpr auto enum_names(Backbone) {
  return names("vgg", "resnet");
}

/// EasyOCR's network: convolutions, a mean over height, two BiLSTM layers and a linear head.
struct Architecture {
  Backbone backbone = Backbone::vgg;
  int input_channels = 1;
  int channels = 256;  ///< Of the last convolution.
  int hidden = 256;    ///< Of each LSTM direction. 0 means no sequence layers.
  int classes = 0;     ///< Blank included.

  bool operator==(const Architecture&) const = default;
};

inline constexpr int kSequenceLayers = 2;
inline constexpr double kBatchNormEpsilon = 1e-5;

struct Extent {
  int height = 1;
  int width = 1;

  bool operator==(const Extent&) const = default;
};

/// The geometry of a convolution or a max-pool.
struct Window {
  Extent kernel;
  Extent stride = {1, 1};
  Extent padding = {0, 0};

  /// The output's size, with zero where the input is too small.
  Extent apply(Extent input) const;

  bool operator==(const Window&) const = default;
};

inline constexpr Window kSame3x3{.kernel = {3, 3}, .padding = {1, 1}};
inline constexpr Window kValid2x2{.kernel = {2, 2}};
inline constexpr Window kHalveBoth{.kernel = {2, 2}, .stride = {2, 2}};
inline constexpr Window kHalveHeight{.kernel = {2, 1}, .stride = {2, 1}};
inline constexpr Window kHalveHeightAndWiden{.kernel = {2, 2}, .stride = {2, 1}, .padding = {0, 1}};

/// Convolution, batch norm, ReLU and max-pool, in that order.
struct ConvUnit {
  std::string conv;  ///< The prefix of its parameters' names.
  std::string norm;  ///< The same for the batch norm. If empty there is none, but a bias instead.
  int inputs = 0;
  int outputs = 0;
  Window window;
  bool relu = true;
  std::optional<Window> pool = {};
};

/// `units` in turn; if `residual`, then ReLU of their result plus the input or `shortcut` of it.
struct Block {
  std::vector<ConvUnit> units;
  bool residual = false;
  std::optional<ConvUnit> shortcut = {};
};

/// The one description of the convolutions, which the network and the exporters all follow.
std::vector<Block> feature_blocks(const Architecture& architecture);

/// The size of the convolutions' output for an image. Its width is the number of frames.
Extent feature_extent(const Architecture& architecture, Extent image);

/// The smallest image that gives a frame.
Extent smallest_image(const Architecture& architecture);

/// The narrowest image that gives `frames` frames.
int width_for_frames(Backbone backbone, int frames);

/// The name and shape of every tensor of the network.
std::map<std::string, Shape> tensor_shapes(const Architecture& architecture);

/// The prefix of a sequence layer's names, to be followed by `.rnn` or `.linear`.
std::string sequence_layer_name(int layer);

/// Throws InputError, naming `source`, unless `weights` are exactly this network's, and finite.
void check_weights(const Weights& weights, const Architecture& architecture,
                   const std::string& source);
void check_weights(const Weights& weights, const std::map<std::string, Shape>& shapes,
                   const std::string& source);

}  // namespace crnn
