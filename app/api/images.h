#pragma once

#include <string>

#include "app/api/crnn.h"
#include "data/image/codecs/decode.h"

namespace crnn::app::api {

/// The image's name in error messages: its path, or else its index.
std::string name_of(const crnn_image& image, std::size_t index);

/// Loads the image and converts it to `channels` channels. Throws InputError, naming `source`.
data::Scan load_image(const crnn_image& image, int channels, const std::string& source);

}  // namespace crnn::app::api
