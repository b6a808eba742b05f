#pragma once

#include "data/image/line/preprocessing.h"
#include "data/image/raster.h"
#include "data/system/random.h"

namespace crnn::data {

/// Augmentation stronger than this makes a line illegible.
inline constexpr double kMaxAugment = 4;

/// A randomly distorted copy of a scaled line, `width` pixels wide and as high as before.
/// `strength` scales every distortion; at 0 the line is only resized.
Image augment(const Image& line, int width, double strength, Random& random);

/// Like `augment`, for a normalised line. Normalising evens out the paper and the lighting, so this
/// varies what remains: strokes of neighbouring lines, the resolution, and the weight and shape of
/// the strokes.
Image augment_normalized(const Image& line, int width, double strength, Random& random);

/// Returns `augment_normalized` if the preprocessing normalises lines, and otherwise `augment`.
inline auto augmentation_for(const Preprocessing& preprocessing) {
  return preprocessing.normalize ? augment_normalized : augment;
}

}  // namespace crnn::data
