#pragma once

#include "data/image/raster.h"

namespace crnn::data {

/// Converts to grey (1 channel) or RGB (3). In an image of 2 or 4 channels the last is alpha, and
/// the image is composited on white. Light text on a clear ground would vanish there, so it is made
/// dark.
Image with_channels(Image image, int channels);

/// The image in grey if it has no colour, and otherwise as it is.
Image without_unused_color(Image image);

}  // namespace crnn::data
