#pragma once

#include <string>

#include "data/image/raster.h"

namespace crnn::data {

/// The PNG file, with the `comment`, if any, near its start.
std::string encode_png(const Image& image, const std::string& comment = {},
                       Resolution resolution = {});

/// Its sides must be at most 65,500 pixels.
std::string encode_jpeg(const Image& image, int quality);

/// The image after a round trip through JPEG. One too wide for that format is returned as it is.
Image with_jpeg_artefacts(const Image& image, int quality);

}  // namespace crnn::data
