#pragma once

#include <variant>
#include <vector>

#include "data/image/line/image_batch.h"
#include "model/graph/weights.h"

namespace crnn::model {

/// A tensor that the loss needs beside the network's output: labels, their lengths, or a map.
struct Target {
  Shape shape;
  std::variant<std::vector<int>, std::vector<float>> values;
};

/// The input of one forward and backward pass. On a GPU a CUDA graph is captured for each set of
/// shapes, so a task should use few distinct shapes.
struct Batch {
  data::ImageBatch images;
  std::vector<Target> targets;

  std::size_t size() const { return images.widths.size(); }
};

}  // namespace crnn::model
