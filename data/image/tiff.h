#pragma once

#include <string_view>

#include <opencv2/core/mat.hpp>

#include "data/image/header.h"

namespace crnn::data {

/// The first page of a TIFF as it is stored, before any turn: grey or BGR, and then alpha that is
/// not premultiplied, if it has any. Samples of 16 bits keep them. Empty if the file is damaged.
/// Throws InputError, without a place, for a form that libtiff does not read.
cv::Mat decode_tiff(std::string_view bytes, const ImageHeader& header);

}  // namespace crnn::data
