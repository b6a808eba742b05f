#include "app/api/images.h"

#include <algorithm>
#include <cstdlib>

#include <fmt/format.h>

#include "data/image/codecs/decode.h"
#include "data/image/color.h"
#include "data/system/file.h"
#include "data/system/input_error.h"

namespace crnn::app::api {
namespace {

/// Throws InputError without the image's name, which the caller adds.
data::Image copy_pixels(const crnn_image& given) {
  if (given.format < CRNN_GREY || given.format > CRNN_BGRA) {
    throw InputError(fmt::format("{} is not a format", given.format));
  }
  if (given.width <= 0 || given.height <= 0) {
    throw InputError(fmt::format("the image has {}x{} pixels", given.width, given.height));
  }
  data::check_image_size(given.width, given.height);
  data::Image image({given.width, given.height}, given.format == CRNN_GREY  ? 1
                                                 : given.format <= CRNN_BGR ? 3
                                                                            : 4);
  const auto row_size = static_cast<std::ptrdiff_t>(image.row_size());
  const std::ptrdiff_t stride = given.stride == 0 ? row_size : given.stride;
  if (stride > -row_size && stride < row_size) {
    throw InputError(fmt::format("the stride is {}, but a row has {} bytes", stride, row_size));
  }
  for (int y = 0; y < image.height; ++y) {
    std::copy_n(static_cast<const std::uint8_t*>(given.data) + y * stride, row_size, image.row(y));
  }
  if (given.format == CRNN_BGR || given.format == CRNN_BGRA) {
    for (std::size_t i = 0; i < image.samples.size(); i += image.channels) {
      std::swap(image.samples[i], image.samples[i + 2]);
    }
  }
  return image;
}

data::Scan decode(std::string_view bytes, int channels, const std::string& source) {
  if (bytes.starts_with("%PDF-") ||
      data::read_image_header(bytes).value_or(data::ImageHeader()).has_more_pages)
    throw InputError(source + ": this has pages, so it is not one line",
                     "use read_pages, or in C, crnn_read_page");
  return data::decode_scan(bytes, channels, source);
}

}  // namespace

std::string name_of(const crnn_image& image, std::size_t index) {
  return image.format == CRNN_PATH && image.data != nullptr ? static_cast<const char*>(image.data)
                                                            : fmt::format("image {}", index);
}

data::Scan load_image(const crnn_image& image, int channels, const std::string& source) {
  if (image.data == nullptr) throw InputError(source + ": its data is null");
  if (image.format == CRNN_PATH) return decode(data::read_file(source), channels, source);
  if (image.format == CRNN_ENCODED)
    return decode({static_cast<const char*>(image.data), image.size}, channels, source);
  try {
    return {data::with_channels(copy_pixels(image), channels), {}};
  } catch (const InputError& error) {
    throw InputError(source + ": " + error.what());
  }
}

}  // namespace crnn::app::api
