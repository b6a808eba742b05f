#include "data/image/codecs/decode.h"

#include <algorithm>

#include <fmt/format.h>

#include "data/image/codecs/codecs.h"
#include "data/image/color.h"

namespace crnn::data {
namespace {

StoredPicture decode_stored(std::string_view bytes, const ImageHeader& header, int channels) {
  switch (header.format) {
    case ImageFormat::jpeg:
      return decode_jpeg(bytes, header, channels);
    case ImageFormat::png:
      return decode_png(bytes, header);
    case ImageFormat::tiff:
      return decode_tiff(bytes, header);
    case ImageFormat::webp:
      return decode_webp(bytes, header);
    case ImageFormat::jpeg2000:
      return decode_jpeg2000(bytes, header);
    case ImageFormat::gif:
      return decode_gif(bytes, header);
    case ImageFormat::bmp:
      return decode_bmp(bytes, header);
    case ImageFormat::netpbm:
      break;
  }
  return decode_netpbm(bytes);
}

/// Guesses the value of white from the lightest sample. Scanners store 10 to 14 bits in 16 without
/// saying so, and floats may range up to 1, 255 or 65,535.
int white_for(float lightest) {
  if (lightest < 2) return 1;
  for (const int white : {255, 1023, 4095, 16383}) {
    if (lightest <= static_cast<float>(white)) return white;
  }
  return UINT16_MAX;
}

Image in_8_bits(Image& image, std::optional<int> /*white*/) {
  return std::move(image);
}

template <typename Sample>
Image in_8_bits(Raster<Sample>& raster, std::optional<int> white) {
  const int channels = raster.channels;
  Image image(raster.size(), channels);
  const int colours = channels < 3 ? 1 : 3;
  const auto lightest_in = [&](int first, int end) {
    float lightest = 0;
    for (std::size_t pixel = 0; pixel < raster.samples.size(); pixel += channels) {
      for (int c = first; c < end; ++c)
        lightest = std::max<float>(lightest, raster.samples[pixel + c]);
    }
    return lightest;
  };
  // Alpha may have another range than the colours. But if it needs all 16 bits, so does the file,
  // however dark its ink is.
  const int opaque = white.value_or(white_for(lightest_in(colours, channels)));
  const bool has_16_bits = std::is_integral_v<Sample> && opaque == UINT16_MAX;
  const int paper = has_16_bits ? opaque : white.value_or(white_for(lightest_in(0, colours)));
  for (int c = 0; c < channels; ++c) {
    const auto gain = static_cast<float>(255.0 / (c < colours ? paper : opaque));
    for (std::size_t i = c; i < raster.samples.size(); i += channels)
      image.samples[i] = to_byte(raster.samples[i] * gain);
  }
  return image;
}

/// `orientation` is from 1 to 8, as EXIF numbers them.
Image turned_upright(Image image, int orientation) {
  if (orientation >= 5) image = transposed(image);
  const int flip = (orientation - 1) % 4;  // None, sideways, both ways, upside down.
  if (flip == 0) return image;
  Image flipped(image.size(), image.channels);
  for (int y = 0; y < image.height; ++y) {
    std::uint8_t* to = flipped.row(flip >= 2 ? image.height - 1 - y : y);
    for (int x = 0; x < image.width; ++x) {
      const int from = flip <= 2 ? image.width - 1 - x : x;
      to = std::copy_n(image.row(y) + from * image.channels, image.channels, to);
    }
  }
  return flipped;
}

Image decode(std::string_view bytes, int channels) {
  if (bytes.empty()) throw InputError("the file is empty");
  const std::optional<ImageHeader> header = read_image_header(bytes);
  if (!header) {
    throw InputError("not an image in PNG, JPEG, TIFF, BMP, GIF, WebP, JPEG 2000 or Netpbm form");
  }
  check_image_size(header->width, header->height);
  if (!header->complete) throw InputError("the image is cut short");
  if (header->width == 0 || header->height == 0) refuse_damaged_image();

  StoredPicture stored = decode_stored(bytes, *header, channels);
  Image image =
      std::visit([&](auto& raster) { return in_8_bits(raster, stored.white); }, stored.samples);
  return turned_upright(with_channels(std::move(image), channels), header->orientation);
}

}  // namespace

void check_image_size(std::uint64_t width, std::uint64_t height) {
  if (static_cast<double>(width) * static_cast<double>(height) <= kMaxImagePixels) return;
  throw InputError(fmt::format("the image has {}x{} pixels, over the limit of {}", width, height,
                               kMaxImagePixels));
}

Image decode_image(std::string_view bytes, int channels, const std::string& source) {
  try {
    return decode(bytes, channels);
  } catch (const InputError& error) {
    throw InputError(source + ": " + error.what());
  }
}

Scan decode_scan(std::string_view bytes, int channels, const std::string& source) {
  constexpr int kFirstSidewaysOrientation = 5;
  Image pixels = decode_image(bytes, channels, source);
  const ImageHeader header = read_image_header(bytes).value();
  Resolution resolution = header.resolution;
  // Programs write 1 or other nonsense when they do not know the resolution.
  const auto [least, most] = std::minmax(header.resolution.x, header.resolution.y);
  if (least < 10 || most > 20'000 || most > 8 * least) resolution = {};
  if (header.orientation >= kFirstSidewaysOrientation) std::swap(resolution.x, resolution.y);
  return {std::move(pixels), resolution};
}

}  // namespace crnn::data
