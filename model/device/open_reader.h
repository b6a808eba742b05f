#pragma once

#include "model/device/compute.h"
#include "model/read/reader.h"

namespace crnn::model {

/// By default a model reads in fp32, or on a CPU in int8 if its file is in int8. 16 bits are used
/// only when asked for, because their rounding would let a line's text depend on its batch.
struct ReadPrecision {
  std::optional<Precision> type = {};
  std::optional<bool> int8 = {};  ///< Ignored on a GPU, and if `type` is bf16 or fp16.
};

/// A reader on `compute`'s device and threads.
Reader open_reader(const Model& model, const Compute& compute, ReadOptions options = {},
                   const ReadPrecision& precision = {});

}  // namespace crnn::model
