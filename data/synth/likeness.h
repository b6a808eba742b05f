#pragma once

#include <span>
#include <vector>

#include <opencv2/core.hpp>

#include "data/image/raster.h"
#include "data/synth/render.h"

namespace crnn::data {

/// Measures how closely a font resembles some real lines, without needing their labels.
///
/// Each letter-sized window of the real lines is matched with the nearest window of the font's
/// specimen (Boiman and others, "In defense of nearest-neighbor based image classification").
class Likeness {
 public:
  explicit Likeness(std::span<const Image> crops);

  /// The mean correlation of those matches: 1 at best, and -1 if there is nothing to compare.
  double of(std::span<const TypesetLine> specimen) const;

 private:
  cv::Mat windows_;  ///< [windows, pixels], each of mean 0 and length 1.
};

}  // namespace crnn::data
