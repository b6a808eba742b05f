#pragma once

#include "data/image/line/series.h"

namespace crnn::data {

/// Where the text lies in a line's image, in fractions of the image's height and width.
struct LineBand {
  Series center;     ///< The centre line, in each cell.
  float spread = 0;  ///< The strokes' vertical standard deviation: about 0.4 of the x-height.
  float left = 0;
  float right = 1;
  float stretch = 1;  ///< How much wider the line is drawn than its proportions would make it.
};

/// `ink` is a thumbnail with values from 0 (paper) to 1 (ink).
LineBand find_band(const Plane& ink, int version);

}  // namespace crnn::data
