#pragma once

#include <functional>
#include <vector>

#include "data/image/line/image_batch.h"
#include "data/text/names.h"
#include "model/graph/weights.h"

namespace crnn::model {

enum class Precision { fp32, bf16, fp16 };

constexpr auto enum_names(Precision) {
  return data::names("fp32", "bf16", "fp16");
}

/// A model that is ready to run.
struct Backend {
  /// Gives each image the logits that it would get alone: [frames, classes], or for a network that
  /// gives a map, [rows, columns, classes].
  std::function<std::vector<Array>(const data::ImageBatch&)> run;
  /// If not 0, `run` is fastest with a batch of so many lines on each thread.
  int lines_per_thread = 0;
};

}  // namespace crnn::model
