#pragma once

#include "data/image/line/series.h"

// Separates a line's ink from its paper, whatever the polarity and the lighting. Images have one
// channel from 0 to 255, and a thumbnail is [kRows, cells x kCellWidth].

namespace crnn::data {

/// The darkness of paper and ink. It is measured once and used for all of an image's channels.
struct InkLevels {
  float floor = 0;  ///< The darkness of the paper's own grain.
  Series level;     ///< The darkness of a stroke in each cell, above `floor`.
};

bool is_light_on_dark(const Plane& thumbnail, int version);

/// Estimates the background at a low resolution: the image as it would be without dark strokes.
Plane find_paper(const Plane& thumbnail, int version);

/// How much darker each pixel is than its paper, as a fraction of the paper's brightness.
Plane darkness_of(const Plane& image, const Plane& paper);

InkLevels find_ink_levels(const Plane& thumbnail_darkness);

/// Rescales darkness so that paper is 0 and a stroke is 1.
void stretch_to_ink(Plane& darkness, const InkLevels& levels);

}  // namespace crnn::data
