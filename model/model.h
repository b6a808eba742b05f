#pragma once

#include "data/image/preprocessing.h"
#include "data/text/charset.h"
#include "data/text/text_settings.h"
#include "model/architecture.h"
#include "model/weights.h"

namespace crnn {

/// Everything about a model but its weights.
struct ModelSpec {
  Architecture architecture;
  Charset charset;
  TextSettings text;
  Preprocessing preprocessing;

  bool operator==(const ModelSpec&) const = default;
};

/// All that is needed to read a line.
struct Model {
  ModelSpec spec;
  Weights weights;

  bool operator==(const Model&) const = default;
};

}  // namespace crnn
