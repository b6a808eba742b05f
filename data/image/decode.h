#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <opencv2/core/mat.hpp>

#include "data/image/header.h"

namespace crnn::data {

inline constexpr std::int64_t kMaxImagePixels = 100'000'000;
/// OpenCV warps only images whose sides are shorter than this.
inline constexpr int kWarpLimit = 32'767;

/// The picture as a viewer shows it on white: upright, 8-bit, grey (1 channel) or RGB (3).
/// Throws InputError, naming `source`.
cv::Mat decode_image(std::string_view bytes, int channels, const std::string& source);

}  // namespace crnn::data
