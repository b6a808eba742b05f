#pragma once

#include "app/runtime/libtorch.h"
#include "model/read/reader.h"

namespace crnn::app {

/// Where and how a command reads, as its flags say.
struct ReadingConfig {
  ComputeConfig compute;
  /// If unset, a CPU reads in the precision of the model's file.
  std::optional<bool> int8;
  int batch_size = model::ReadOptions().batch_size;
};

/// A reader on `compute`'s device and threads. It uses 16 bits only if asked to, because their
/// rounding would let a line's text depend on the shape of its batch.
model::Reader open_reader(const model::Model& model, const Compute& compute,
                          model::ReadOptions options = {}, const ReadingConfig& config = {});

}  // namespace crnn::app
