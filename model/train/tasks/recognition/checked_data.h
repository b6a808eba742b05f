#pragma once

#include "data/dataset/open_sources.h"
#include "model/model.h"

namespace crnn::model {

/// A config's data, and the model that it would train. `train` and `check` both start from this, so
/// they cannot disagree.
struct CheckedData : data::Dataset {
  ModelSpec spec;  ///< Complete, now that the labels are known.

  data::RenderOptions render_options(std::uint64_t seed, const Log& log,
                                     int default_reuse = 1) const {
    return {spec.text, spec.preprocessing, seed, default_reuse, {}, 1, log};
  }
};

}  // namespace crnn::model
