#include "data/image/line/scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>

#include "data/image/line/normalize_line.h"
#include "data/image/resize.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

/// EasyOCR's `contrast_adjust`: stretches a line whose 10th and 90th percentiles lie close.
Image raise_contrast(Image image, double target) {
  std::array<std::size_t, 256> counts{};
  for (const std::uint8_t value : image.samples) ++counts[value];
  const auto sorted = [&](double rank) {
    int value = 0;
    for (std::size_t seen = counts[0]; static_cast<double>(seen) <= rank;) seen += counts[++value];
    return static_cast<double>(value);
  };
  // The percentile is interpolated between two pixel values, as in NumPy.
  const auto percentile = [&](double fraction) {
    const double rank = fraction * static_cast<double>(image.samples.size() - 1);
    return std::lerp(sorted(std::floor(rank)), sorted(std::ceil(rank)), rank - std::floor(rank));
  };
  const double low = percentile(0.1);
  const double high = percentile(0.9);
  if ((high - low) / std::max(10.0, high + low) >= target) return image;
  const double gain = 200 / std::max(10.0, high - low);
  for (std::uint8_t& value : image.samples) {
    value = static_cast<std::uint8_t>(std::clamp((value - low + 25) * gain, 0.0, 255.0));
  }
  return image;
}

Image resized(const Image& image, Size size, ResizeFilter filter) {
  if (filter == ResizeFilter::bicubic) return resize_bicubic(image, size);
  const bool average = filter == ResizeFilter::area && size.height < image.height;
  return average ? resize_area(image, size) : resize_bilinear(image, size);
}

int scaled_width(double exact, const Preprocessing& preprocessing) {
  if (preprocessing.padding == Padding::stretch) return preprocessing.max_width;
  double width = std::round(exact);
  if (preprocessing.filter == ResizeFilter::bicubic) width = std::ceil(exact);
  if (preprocessing.filter == ResizeFilter::bilinear) width = std::floor(exact);
  const int limit = preprocessing.max_width > 0 ? preprocessing.max_width : kMaxWidth;
  return static_cast<int>(std::clamp<double>(width, 1, limit));
}

[[noreturn]] void refuse_long_line(const Image& image, int height, const std::string& source) {
  throw InputError(fmt::format("{}: at height {}, this {}x{} image is over {} pixels long", source,
                               height, image.width, image.height, kMaxWidth));
}

ScaledImage resize_and_pad(const Image& image, const Preprocessing& preprocessing,
                           const std::string& source) {
  const int height = preprocessing.height;
  const double aspect = static_cast<double>(image.width) / image.height;
  // `easyocr.Reader` treats a crop that is taller than wide as if it lay on its side: it scales the
  // width to the model's height, scales again, and pads by the inverse aspect ratio.
  const bool reader_upright = aspect < 1 && preprocessing.padding == Padding::height_multiple &&
                              preprocessing.filter == ResizeFilter::bilinear;
  const double length = reader_upright ? 1 / aspect : aspect;
  if (length * height > kMaxWidth && (preprocessing.max_width == 0 || reader_upright)) {
    refuse_long_line(image, height, source);
  }

  Image pixels = preprocessing.contrast > 0 ? raise_contrast(image, preprocessing.contrast) : image;
  if (reader_upright) {
    pixels = resized(pixels, {height, static_cast<int>(height * length)}, ResizeFilter::bilinear);
    const double width = std::ceil(height * (static_cast<double>(height) / pixels.height));
    pixels = resize_bicubic(pixels, {static_cast<int>(width), height});
  } else {
    pixels = resized(pixels, {scaled_width(height * aspect, preprocessing), height},
                     preprocessing.filter);
  }

  int width = preprocessing.max_width;
  if (preprocessing.padding == Padding::margin) width = pixels.width + height / 4;
  if (preprocessing.padding == Padding::height_multiple) {
    const bool squeezed = pixels.width == preprocessing.max_width;
    width = height * static_cast<int>(std::ceil(squeezed ? 1.0 * pixels.width / height : length));
  }
  return {std::move(pixels), std::max(width, kMinWidth), image.size()};
}

}  // namespace

ScaledImage scale_image(const Image& image, const Preprocessing& preprocessing,
                        const std::string& source) {
  if (!preprocessing.normalize) return resize_and_pad(image, preprocessing, source);
  const int height = preprocessing.height;
  if (1.0 * image.width / image.height * height > kMaxWidth)
    refuse_long_line(image, height, source);
  const ScaledImage band =
      normalize_line(image, height, preprocessing.filter != ResizeFilter::bilinear,
                     preprocessing.normalization_version);
  ScaledImage line = resize_and_pad(band.pixels, preprocessing, source);
  return {std::move(line.pixels), line.width, image.size(), band.left, band.right};
}

}  // namespace crnn::data
