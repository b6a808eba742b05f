#pragma once

#include "app/runtime/compute.h"
#include "model/read/reader.h"

namespace crnn::app {

/// A reader on `compute`'s device and threads. It is fp32 unless asked otherwise, because 16-bit
/// rounding would let a line's text depend on the shape of its batch.
model::Reader open_reader(const model::Model& model, const Compute& compute,
                          model::ReadOptions options = {},
                          std::optional<model::Precision> precision = {});

}  // namespace crnn::app
