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
  /// Returns each image's logits, which do not depend on the rest of the batch. Their shape is
  /// [frames, classes], or [rows, columns, classes] if the network's output is a map.
  std::function<std::vector<Array>(const data::ImageBatch&)> run;
  /// If not 0, `run` is fastest when each thread calls it with its own batch of this many lines.
  int lines_per_thread = 0;
};

}  // namespace crnn::model
