#pragma once

#include "data/image/line/series.h"

namespace crnn::data {

/// Where the text lies in a line's image, in shares of its height and width.
struct LineBand {
  Series center;     ///< The centre line, in each cell.
  float spread = 0;  ///< Of the strokes around it: about 0.4 of a small letter's height.
  float left = 0;
  float right = 1;
};

/// `ink` is a thumbnail, from 0 to 1.
LineBand find_band(const Plane& ink, int version);

}  // namespace crnn::data
