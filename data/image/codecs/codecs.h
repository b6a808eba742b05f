#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "data/image/codecs/header.h"
#include "data/image/raster.h"
#include "data/system/input_error.h"

// A decoder for each format. `header` has been checked against the limit on pixels. They throw
// InputError, without a place, and print nothing.

namespace crnn::data {

/// A picture as it is stored, before any turn: grey or RGB, and then alpha that is not
/// premultiplied, if it has any.
struct StoredPicture {
  std::variant<Image, Raster<std::uint16_t>, Raster<float>> samples;
  /// The sample that stands for white, if the file says.
  std::optional<int> white = {};
};

[[noreturn]] inline void refuse_damaged_image() {
  throw InputError("not an image, or a damaged one");
}

/// `channels` lets it skip the colour.
StoredPicture decode_jpeg(std::string_view bytes, const ImageHeader& header, int channels);
StoredPicture decode_png(std::string_view bytes, const ImageHeader& header);
StoredPicture decode_jpeg2000(std::string_view bytes, const ImageHeader& header);
StoredPicture decode_bmp(std::string_view bytes, const ImageHeader& header);
StoredPicture decode_netpbm(std::string_view bytes);

// These give the first page or frame.
StoredPicture decode_tiff(std::string_view bytes, const ImageHeader& header);
StoredPicture decode_webp(std::string_view bytes, const ImageHeader& header);
StoredPicture decode_gif(std::string_view bytes, const ImageHeader& header);

}  // namespace crnn::data
