#include "data/image/decode.h"

#include <vector>

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "data/base/input_error.h"
#include "data/image/tiff.h"

namespace crnn::data {
namespace {

cv::Mat turned_upright(cv::Mat image, int orientation) {
  if (image.empty()) return image;
  if (orientation >= 5) image = image.t();
  constexpr int kFlips[] = {1, -1, 0};  // Sideways, both ways, upside down.
  if (const int flip = (orientation - 1) % 4) cv::flip(image, image, kFlips[flip - 1]);
  return image;
}

cv::Mat decode_pixels(std::string_view bytes, const ImageHeader& header, int channels) {
  if (header.is_tiff && !header.tiff_needs_opencv) {
    return turned_upright(decode_tiff(bytes, header), header.orientation);
  }
  const cv::_InputArray buffer(reinterpret_cast<const uchar*>(bytes.data()),
                               static_cast<int>(bytes.size()));
  if (bytes.starts_with("\xFF\xD8")) {
    return cv::imdecode(buffer, channels == 1 ? cv::IMREAD_GRAYSCALE : cv::IMREAD_COLOR);
  }
  // Only IMREAD_UNCHANGED keeps transparency, and it leaves EXIF rotation to us.
  return turned_upright(cv::imdecode(buffer, cv::IMREAD_UNCHANGED), header.orientation);
}

/// The sample that stands for white.
double white_of(const cv::Mat& colours, const ImageHeader& header) {
  if (header.max_value) return *header.max_value;
  if (colours.depth() == CV_8U) return UINT8_MAX;
  double lightest = 0;
  cv::minMaxLoc(colours.reshape(1), nullptr, &lightest);
  // Scanners keep 10 to 14 bits in 16 without saying so, and floats may run to 1, 255 or 65,535.
  if (colours.depth() != CV_16U && lightest < 2) return 1;
  for (const double white : {255, 1023, 4095, 16383}) {
    if (lightest <= white) return white;
  }
  return UINT16_MAX;
}

/// Grey or BGR, in 8 bits.
cv::Mat flattened(const cv::Mat& image, const ImageHeader& header) {
  cv::Mat colours = image;
  cv::Mat alpha;
  if (image.channels() % 2 == 0) {
    std::vector<cv::Mat> planes;
    cv::split(image, planes);
    if (!header.opaque) alpha = planes.back();
    planes.pop_back();
    cv::merge(planes, colours);
  }
  colours.convertTo(colours, CV_8U, 255 / white_of(colours, header));
  if (header.tiff_needs_opencv && header.white_is_zero) colours = ~colours;
  if (alpha.empty()) return colours;
  alpha.convertTo(alpha, CV_8U, 255 / white_of(alpha, header));
  cv::merge(std::vector(colours.channels(), alpha), alpha);
  return ~cv::Mat(cv::Mat(~colours).mul(alpha, 1.0 / 255));
}

}  // namespace

cv::Mat decode_image(std::string_view bytes, int channels, const std::string& source) {
  const auto refuse = [&](const std::string& cause) { throw InputError(source + ": " + cause); };
  if (bytes.empty()) refuse("the file is empty");
  const std::optional<ImageHeader> header = read_image_header(bytes);
  if (!header) refuse("not an image in PNG, JPEG, TIFF, BMP, GIF, WebP, JPEG 2000 or Netpbm form");
  if (static_cast<double>(header->width) * static_cast<double>(header->height) > kMaxImagePixels) {
    refuse(fmt::format("the image has {}x{} pixels, over the limit of {}", header->width,
                       header->height, kMaxImagePixels));
  }
  if (!header->complete) refuse("the image is cut short");
  if (header->width == 0 || header->height == 0) refuse("not an image, or a damaged one");

  cv::Mat image;
  try {
    image = decode_pixels(bytes, *header, channels);
  } catch (const InputError& error) {
    refuse(error.what());
  } catch (const cv::Exception& error) {
    refuse("the image cannot be decoded: " + error.err);
  }
  if (image.empty() && bytes.starts_with("GIF") && !cv::haveImageWriter(".gif")) {
    refuse("OpenCV " CV_VERSION " cannot read a GIF; convert it to PNG");
  }
  if (image.empty() && !header->unusual.empty()) {
    refuse(fmt::format("{} is not supported; convert it to PNG", header->unusual));
  }
  if (image.empty()) refuse("not an image, or a damaged one");

  if (header->transparent_grey && image.channels() == 1) {
    image.setTo(UINT16_MAX, image == *header->transparent_grey);
  }
  if (const int depth = image.depth(); depth == CV_8S || depth == CV_16S || depth == CV_32S) {
    refuse("the image has signed or 32-bit integer samples");
  }
  image = flattened(image, *header);
  if (image.channels() == 3) {
    cv::cvtColor(image, image, channels == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_BGR2RGB);
  } else if (channels == 3) {
    cv::cvtColor(image, image, cv::COLOR_GRAY2RGB);
  }
  return image;
}

}  // namespace crnn::data
