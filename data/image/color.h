#pragma once

#include "data/image/raster.h"

namespace crnn::data {

/// As grey (1 channel) or RGB (3). The last of 2 or 4 channels is alpha, and lies on white.
Image with_channels(Image image, int channels);

}  // namespace crnn::data
