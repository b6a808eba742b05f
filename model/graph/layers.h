#pragma once

#include <optional>
#include <string>

// The layers that networks are made of. A layer's `name` is the prefix of its tensors' names, which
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

/// The sum of two values of one shape, which is how a skip connection joins the main path.
struct Sum {
  bool relu = true;
};

/// Repeats each pixel `factor` times down and across.
struct Upsample {
  Extent factor = {2, 2};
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
  int hidden = 0;  ///< The hidden size of each direction.

  /// The tensors' names. Direction 0 runs forwards, and 1 backwards.
  Direction direction(int index) const;
};

struct SequenceLayer {
  BiLstm lstm;
  Linear projection;  ///< Takes the concatenated outputs of both directions.
};

}  // namespace crnn::model
