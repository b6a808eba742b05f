#pragma once

#include "model/graph/graph.h"

// A network as data. A family describes one, and the tensors' shapes, the initial weights, both
// back ends and the ONNX export all follow that description.

namespace crnn::model {

enum class Output {
  /// Logits for each column, as CTC takes them. The features are averaged over their height and
  /// then go through the sequence layers. Such a network must not upsample its width.
  frames,
  /// Logits for each pixel of the features.
  map,
};

struct Network {
  Graph features;
  std::vector<SequenceLayer> sequence = {};
  Linear head = {};  ///< Gives the logits of each frame or pixel.
  Output output = Output::frames;
  std::optional<Linear> auxiliary_head = {};  ///< Families leave this unset; see training_layers.h.

  int feature_channels() const {
    return sequence.empty() ? head.inputs : sequence.front().lstm.inputs;
  }
};

}  // namespace crnn::model
