#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "data/text/names.h"
#include "model/weights.h"

// A network as data. A family writes one; the tensors' shapes, the first weights, both back ends
// and the ONNX export all follow it. A layer's `name` is the prefix of its tensors' names, which
// end as in PyTorch.

namespace crnn::model {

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

/// Convolution, batch norm, ReLU and max-pool, in that order.
struct ConvLayer {
  std::string name;
  int inputs = 0;
  int outputs = 0;
  Window window = {};
  std::string norm = {};  ///< The batch norm's name. Without one the convolution has a bias.
  bool relu = true;
  std::optional<Window> pool = {};
  std::string training_norm = {};  ///< Families leave this empty; see training_layers.h.
};

/// `layers` in turn; if `residual`, then ReLU of their result plus the input or `shortcut` of it.
struct ConvBlock {
  std::vector<ConvLayer> layers;
  bool residual = false;
  std::optional<ConvLayer> shortcut = {};
};

struct Linear {
  std::string name;
  int inputs = 0;
  int outputs = 0;

  std::string weight() const { return name + ".weight"; }
  std::string bias() const { return name + ".bias"; }
};

struct BiLstm {
  struct Direction {
    std::string input_weight;      ///< [4 x hidden, inputs]
    std::string recurrent_weight;  ///< [4 x hidden, hidden]
    std::string input_bias;        ///< [4 x hidden]
    std::string recurrent_bias;    ///< [4 x hidden]
  };

  std::string name;
  int inputs = 0;
  int hidden = 0;  ///< Of each direction.

  /// The tensors' names. Direction 0 runs forwards, and 1 backwards.
  Direction direction(int index) const;
};

struct SequenceLayer {
  BiLstm lstm;
  Linear projection;  ///< Of both directions' outputs.
};

/// Convolutions, the mean over their height, sequence layers, and a head that gives the logits.
struct Network {
  std::vector<ConvBlock> features;
  std::vector<SequenceLayer> sequence;
  Linear head;
  std::optional<Linear> auxiliary_head = {};  ///< Families leave this unset; see training_layers.h.

  int feature_channels() const { return features.back().layers.back().outputs; }
};

/// The size of the convolutions' output for an image. Its width is the number of frames.
Extent feature_extent(const Network& network, Extent image);

/// The smallest image that gives a frame.
Extent smallest_image(const Network& network);

/// The narrowest image that gives `frames` frames.
int width_for_frames(const Network& network, int frames);

/// The pixels from one frame to the next.
int frame_stride(const Network& network);

/// The pixels across the line that a frame depends on.
int receptive_width(const Network& network);

enum class Part { features, sequence, head };

/// The parts that a config can freeze.
constexpr auto enum_names(Part) {
  return data::names("features", "sequence");
}

enum class Role {
  convolution,
  lstm_input,
  lstm_recurrent,
  projection,
  head,
  bias,
  norm_scale,
  norm_log_scale,
  running_mean,
  running_variance,
};

struct TensorInfo {
  Shape shape;
  Role role;
  Part part;

  bool is_statistic() const { return role == Role::running_mean || role == Role::running_variance; }
};

/// Every tensor of the network, by name.
std::map<std::string, TensorInfo> list_tensors(const Network& network);

/// Throws InputError, naming `source`, unless `weights` are exactly this network's, and finite.
void check_weights(const Weights& weights, const Network& network, const std::string& source);

}  // namespace crnn::model
