#pragma once

#include "data/image/line/series.h"

// Tells a line's ink from its paper, whatever the polarity and the light. Images are one channel
// from 0 to 255, and a thumbnail is [kRows, cells x kCellWidth].

namespace crnn::data {

/// What all of an image's channels share.
struct InkLevels {
  float floor = 0;  ///< The darkness of the paper's own grain.
  Series level;     ///< The darkness of a stroke in each cell, above that.
};

bool is_light_on_dark(const Plane& thumbnail);

/// The tone that the image would have without its dark strokes, at a low resolution.
Plane find_paper(const Plane& thumbnail, int version);

/// The share of the paper's light that each pixel lacks.
Plane darkness_of(const Plane& image, const Plane& paper);

InkLevels find_ink_levels(const Plane& thumbnail_darkness);

/// Turns darkness into ink, from 0 to 1.
void stretch_to_ink(Plane& darkness, const InkLevels& levels);

}  // namespace crnn::data
