#pragma once

#include "data/image/line/preprocessing.h"
#include "data/image/raster.h"
#include "data/system/random.h"

namespace crnn::data {

/// A randomly distorted copy of a scaled line, `width` pixels wide and as high as before.
/// `strength` scales every distortion; at 0 the line is only resized.
Image augment(const Image& line, int width, double strength, Random& random);

/// The same for a normalised line. Its paper and light are known, and what varies instead is what
/// normalising leaves: the neighbours' strokes, the resolution, and the strokes' weight and shape.
Image augment_normalized(const Image& line, int width, double strength, Random& random);

/// Whichever of the two suits lines that are prepared in this way.
inline auto augmentation_for(const Preprocessing& preprocessing) {
  return preprocessing.normalize ? augment_normalized : augment;
}

}  // namespace crnn::data
