#pragma once

#include <optional>
#include <string_view>
#include <variant>

#include "data/image/codecs/header.h"
#include "data/image/raster.h"
#include "data/system/input_error.h"

// There is a decoder for each format. `header` has already been checked against the pixel limit.
// The decoders print nothing, and throw InputError without a file name.

namespace crnn::data {

/// A picture as it is stored, before its orientation is applied. The channels are grey or RGB,
/// optionally followed by alpha that is not premultiplied.
struct StoredPicture {
  std::variant<Image, Raster<std::uint16_t>, Raster<float>> samples;
  /// The sample that stands for white, if the file says.
  std::optional<int> white = {};
};

[[noreturn]] inline void refuse_damaged_image() {
  throw InputError("not an image, or a damaged one");
}

/// If `channels` is 1, the decoder skips the colour.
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
