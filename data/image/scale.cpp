#include "data/image/scale.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "data/base/input_error.h"
#include "data/image/bicubic.h"
#include "data/image/normalize_line.h"

namespace crnn::data {
namespace {

/// EasyOCR's `contrast_adjust`: stretches a line whose 10th and 90th percentiles lie close.
cv::Mat raise_contrast(const cv::Mat& image, double target) {
  std::array<std::size_t, 256> counts{};
  const cv::Mat_<uchar> samples = image.reshape(1);
  for (const uchar value : samples) ++counts[value];
  const auto sorted = [&](double rank) {
    int value = 0;
    for (std::size_t seen = counts[0]; static_cast<double>(seen) <= rank;) seen += counts[++value];
    return static_cast<double>(value);
  };
  // Between two pixels it interpolates, as NumPy does.
  const auto percentile = [&](double share) {
    const double rank = share * static_cast<double>(samples.total() - 1);
    return std::lerp(sorted(std::floor(rank)), sorted(std::ceil(rank)), rank - std::floor(rank));
  };
  const double low = percentile(0.1);
  const double high = percentile(0.9);
  if ((high - low) / std::max(10.0, high + low) >= target) return image;
  const double gain = 200 / std::max(10.0, high - low);
  cv::Mat_<uchar> table(1, 256);
  for (int value = 0; value < 256; ++value) {
    table(value) = static_cast<uchar>(std::clamp((value - low + 25) * gain, 0.0, 255.0));
  }
  cv::Mat raised;
  cv::LUT(image, table, raised);
  return raised;
}

cv::Mat resized(const cv::Mat& image, cv::Size size, ResizeFilter filter) {
  if (filter == ResizeFilter::bicubic) return resize_like_pillow(image, size);
  const bool average = filter == ResizeFilter::area && size.height < image.rows;
  cv::Mat result;
  cv::resize(image, result, size, 0, 0, average ? cv::INTER_AREA : cv::INTER_LINEAR);
  return result;
}

int scaled_width(double exact, const Preprocessing& preprocessing) {
  if (preprocessing.padding == Padding::stretch) return preprocessing.max_width;
  double width = std::round(exact);
  if (preprocessing.filter == ResizeFilter::bicubic) width = std::ceil(exact);
  if (preprocessing.filter == ResizeFilter::bilinear) width = std::floor(exact);
  const int limit = preprocessing.max_width > 0 ? preprocessing.max_width : kMaxWidth;
  return static_cast<int>(std::clamp<double>(width, 1, limit));
}

[[noreturn]] void refuse_long_line(const cv::Mat& image, int height, const std::string& source) {
  throw InputError(fmt::format("{}: at height {}, this {}x{} image is over {} pixels long", source,
                               height, image.cols, image.rows, kMaxWidth));
}

ScaledImage resize_and_pad(const cv::Mat& image, const Preprocessing& preprocessing,
                           const std::string& source) {
  const int height = preprocessing.height;
  const double aspect = static_cast<double>(image.cols) / image.rows;
  // Reader treats an upright crop as if it lay on its side: it scales the width to the model's
  // height, scales again, and pads by the inverse ratio.
  const bool reader_upright = aspect < 1 && preprocessing.padding == Padding::height_multiple &&
                              preprocessing.filter == ResizeFilter::bilinear;
  const double length = reader_upright ? 1 / aspect : aspect;
  if (length * height > kMaxWidth && (preprocessing.max_width == 0 || reader_upright)) {
    refuse_long_line(image, height, source);
  }

  cv::Mat pixels =
      preprocessing.contrast > 0 ? raise_contrast(image, preprocessing.contrast) : image;
  if (reader_upright) {
    pixels = resized(pixels, {height, static_cast<int>(height * length)}, ResizeFilter::bilinear);
    const double width = std::ceil(height * (static_cast<double>(height) / pixels.rows));
    pixels = resize_like_pillow(pixels, {static_cast<int>(width), height});
  } else {
    pixels = resized(pixels, {scaled_width(height * aspect, preprocessing), height},
                     preprocessing.filter);
  }

  int width = preprocessing.max_width;
  if (preprocessing.padding == Padding::margin) width = pixels.cols + height / 4;
  if (preprocessing.padding == Padding::height_multiple) {
    const bool squeezed = pixels.cols == preprocessing.max_width;
    width = height * static_cast<int>(std::ceil(squeezed ? 1.0 * pixels.cols / height : length));
  }
  return {pixels, std::max(width, kMinWidth), image.size()};
}

}  // namespace

ScaledImage scale_image(const cv::Mat& image, const Preprocessing& preprocessing,
                        const std::string& source) {
  if (!preprocessing.normalize) return resize_and_pad(image, preprocessing, source);
  const int height = preprocessing.height;
  if (1.0 * image.cols / image.rows * height > kMaxWidth) refuse_long_line(image, height, source);
  const ScaledImage band =
      normalize_line(image, height, preprocessing.filter != ResizeFilter::bilinear);
  const ScaledImage line = resize_and_pad(band.pixels, preprocessing, source);
  return {line.pixels, line.width, image.size(), band.left, band.right};
}

}  // namespace crnn::data
