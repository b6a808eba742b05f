#pragma once

#include <functional>
#include <vector>

#include "data/image/image_batch.h"
#include "data/text/names.h"
#include "model/weights.h"

namespace crnn::model {

enum class Precision { fp32, bf16, fp16 };

constexpr auto enum_names(Precision) {
  return data::names("fp32", "bf16", "fp16");
}

/// A model that is ready to run.
struct Backend {
  /// Gives each line's logits, [frames, classes], which are what the line would get alone.
  std::function<std::vector<Array>(const data::ImageBatch&)> run;
  /// If not 0, `run` is fastest with a batch of so many lines on each thread.
  int lines_per_thread = 0;
};

}  // namespace crnn::model
