#include "data/image/decode.h"

#include <sstream>
#include <vector>

#include <fmt/format.h>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <tiffio.h>
#include <tiffio.hxx>

#include "data/base/input_error.h"

namespace crnn::data {
namespace {

cv::Mat turned_upright(cv::Mat image, int orientation) {
  if (image.empty()) return image;
  if (orientation >= 5) image = image.t();
  constexpr int kFlips[] = {1, -1, 0};  // Sideways, both ways, upside down.
  if (const int flip = (orientation - 1) % 4) cv::flip(image, image, kFlips[flip - 1]);
  return image;
}

cv::Mat decode_with_opencv(std::string_view bytes, const ImageHeader& header, int channels) {
  const cv::_InputArray buffer(reinterpret_cast<const uchar*>(bytes.data()),
                               static_cast<int>(bytes.size()));
  if (bytes.starts_with("\xFF\xD8")) {
    return cv::imdecode(buffer, channels == 1 ? cv::IMREAD_GRAYSCALE : cv::IMREAD_COLOR);
  }
  // Only IMREAD_UNCHANGED keeps transparency, and it leaves EXIF rotation to us.
  return turned_upright(cv::imdecode(buffer, cv::IMREAD_UNCHANGED), header.orientation);
}

/// OpenCV drops the alpha of a grey TIFF. Empty if it cannot be read.
cv::Mat tiff_alpha(std::string_view bytes, cv::Size size) {
  std::istringstream stream{std::string(bytes)};
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(TIFFStreamOpen("image", &stream),
                                                         TIFFClose);
  cv::Mat rgba(size, CV_8UC4);
  cv::Mat alpha;
  if (file && TIFFReadRGBAImageOriented(file.get(), size.width, size.height,
                                        rgba.ptr<std::uint32_t>(), ORIENTATION_TOPLEFT) != 0) {
    cv::extractChannel(rgba, alpha, 3);
  }
  return alpha;
}

cv::Mat over_white(const cv::Mat& image) {
  std::vector<cv::Mat> planes;
  cv::split(image, planes);
  const cv::Mat alpha = planes.back();
  planes.pop_back();
  for (cv::Mat& plane : planes) plane = 255 - cv::Mat(255 - plane).mul(alpha, 1.0 / 255);
  cv::Mat opaque;
  cv::merge(planes, opaque);
  return opaque;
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
    image = decode_with_opencv(bytes, *header, channels);
  } catch (const cv::Exception& error) {
    refuse("the image cannot be decoded: " + error.err);
  }
  if (image.empty() && bytes.starts_with("GIF") && !cv::haveImageWriter(".gif")) {
    refuse("OpenCV " CV_VERSION " cannot read a GIF; convert it to PNG");
  }
  if (image.empty()) refuse("not an image, or a damaged one");

  if (header->transparent_grey && image.channels() == 1) {
    image.setTo(UINT16_MAX, image == *header->transparent_grey);
  }
  if (image.depth() == CV_16U) image.convertTo(image, CV_8U, 1.0 / 257);
  if (image.depth() == CV_32F || image.depth() == CV_64F) image.convertTo(image, CV_8U, 255);
  if (image.depth() != CV_8U) refuse("the image has signed or 32-bit integer samples");
  if (header->tiff_with_grey_alpha && image.channels() == 1) {
    const cv::Mat alpha = tiff_alpha(bytes, cv::Size(header->width, header->height));
    if (alpha.size() != image.size()) refuse("the image's transparency cannot be read");
    cv::merge(std::vector{image, alpha}, image);
  }
  if (image.channels() % 2 == 0) image = over_white(image);
  if (image.channels() == 3) {
    cv::cvtColor(image, image, channels == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_BGR2RGB);
  } else if (channels == 3) {
    cv::cvtColor(image, image, cv::COLOR_GRAY2RGB);
  }
  return image;
}

}  // namespace crnn::data
