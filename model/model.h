#pragma once

#include "data/image/line/preprocessing.h"
#include "data/text/charset.h"
#include "data/text/text_settings.h"
#include "model/calibration.h"
#include "model/families/table.h"
#include "model/graph/weights.h"

namespace crnn::model {

/// The version of the model format that is written. Every earlier one is read too.
inline constexpr int kFormatVersion = 4;

/// Everything about a model but its weights.
struct ModelSpec {
  Architecture architecture;
  data::Charset charset;
  data::TextSettings text;
  data::Preprocessing preprocessing;

  bool operator==(const ModelSpec&) const = default;
};

/// All that is needed to read a line.
struct Model {
  ModelSpec spec;
  Weights weights;
  std::optional<Calibration> calibration = {};
  /// Whether the model's file stores the weights in int8. `weights` are fp32 either way.
  bool int8 = false;
  int format_version = kFormatVersion;  ///< The version of the file that it came from.

  bool operator==(const Model&) const = default;
};

}  // namespace crnn::model
