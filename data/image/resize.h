#pragma once

#include "data/image/raster.h"

// A model reads best what it was trained on, so each filter matches its library's output byte for
// byte. tests/data/resize_test.cpp and tests/interop compare them.

namespace crnn::data {

/// OpenCV's INTER_LINEAR.
Image resize_bilinear(const Image& image, Size size);
Plane resize_bilinear(const Plane& plane, Size size);

/// OpenCV's INTER_AREA.
Image resize_area(const Image& image, Size size);

/// Pillow's BICUBIC.
Image resize_bicubic(const Image& image, Size size);

}  // namespace crnn::data
