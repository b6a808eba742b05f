#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "data/image/codecs/header.h"

namespace crnn::data {

inline constexpr std::int64_t kMaxImagePixels = 100'000'000;

/// Throws InputError, without a file name, if the image has more than kMaxImagePixels.
void check_image_size(std::uint64_t width, std::uint64_t height);

/// The picture as a viewer shows it on white: upright, 8-bit, grey (1 channel) or RGB (3).
/// Throws InputError, naming `source`.
Image decode_image(std::string_view bytes, int channels, const std::string& source);

struct Scan {
  Image pixels;
  Resolution resolution;
};

/// Like `decode_image`, and also returns the resolution that a JPEG, PNG, TIFF or BMP file states.
Scan decode_scan(std::string_view bytes, int channels, const std::string& source);

}  // namespace crnn::data
