#pragma once

#include <string>

#include "data/image/line/preprocessing.h"
#include "data/image/raster.h"

namespace crnn::data {

/// A line at the model's height.
struct ScaledImage {
  Image pixels;        ///< Without the padding.
  int width = 0;       ///< With the padding that counts as part of the line.
  Size original = {};  ///< Before scaling.
  /// Where `pixels` start and end, in fractions of the original's width. They may lie outside it.
  float left = 0;
  float right = 1;
};

/// Applies a model's preprocessing. Throws InputError, naming `source`, past kMaxWidth.
ScaledImage scale_image(const Image& image, const Preprocessing& preprocessing,
                        const std::string& source);

}  // namespace crnn::data
