#include "data/image/decode.h"

#include <algorithm>
#include <format>
#include <vector>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "data/io/input_error.h"
#include "data/text/names.h"
#include "data/text/text_file.h"

namespace crnn {
namespace {

struct Header {
  std::uint64_t pixels = 0;  ///< 0 where the format is left to OpenCV.
  bool complete = true;
};

std::uint64_t big_endian(std::string_view bytes, std::size_t offset, std::size_t length) {
  std::uint64_t value = 0;
  for (const char byte : bytes.substr(std::min(offset, bytes.size()), length)) {
    value = value << 8 | static_cast<unsigned char>(byte);
  }
  return value;
}

bool is_jpeg(std::string_view bytes) {
  return bytes.starts_with("\xFF\xD8");
}

/// libjpeg fills a cut file's missing rows with grey, so the end marker is looked for here.
Header jpeg_header(std::string_view bytes) {
  constexpr std::uint64_t kStartOfScan = 0xDA;
  Header header;
  std::size_t at = 2;
  while (big_endian(bytes, at, 1) == 0xFF) {
    const std::uint64_t marker = big_endian(bytes, at + 1, 1);
    if (marker == kStartOfScan) break;
    if (marker >= 0xC0 && marker <= 0xC2) {
      header.pixels = big_endian(bytes, at + 5, 2) * big_endian(bytes, at + 7, 2);
    }
    at += marker == 0xFF ? 1 : 2 + big_endian(bytes, at + 2, 2);
  }
  header.complete = bytes.find("\xFF\xD9", at) != std::string_view::npos;
  return header;
}

Header read_header(std::string_view bytes) {
  if (is_jpeg(bytes)) return jpeg_header(bytes);
  if (!bytes.starts_with("\x89PNG")) return {};
  return {big_endian(bytes, 16, 4) * big_endian(bytes, 20, 4),
          bytes.rfind("IEND") != std::string_view::npos};
}

cv::Mat decode_with_opencv(std::string_view bytes, int channels) {
  const cv::_InputArray buffer(reinterpret_cast<const uchar*>(bytes.data()),
                               static_cast<int>(bytes.size()));
  const int upright = channels == 1 ? cv::IMREAD_GRAYSCALE : cv::IMREAD_COLOR;
  if (is_jpeg(bytes)) return cv::imdecode(buffer, upright);
  // Only IMREAD_UNCHANGED keeps transparency, and only the other modes apply EXIF rotation.
  const cv::Mat image = cv::imdecode(buffer, cv::IMREAD_UNCHANGED);
  const bool has_exif =
      bytes.find("eXIf") != std::string_view::npos || bytes.find("EXIF") != std::string_view::npos;
  return has_exif && image.channels() % 2 == 1 ? cv::imdecode(buffer, upright) : image;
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

bool is_image_name(const std::filesystem::path& path) {
  constexpr auto kExtensions = names(".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp",
                                     ".webp", ".pbm", ".pgm", ".ppm", ".jp2", ".gif");
  return std::ranges::count(kExtensions, ascii_lower(path.extension().string())) > 0;
}

cv::Mat decode_image(std::string_view bytes, int channels, const std::string& source) {
  const auto refuse = [&](const std::string& cause) { throw InputError(source + ": " + cause); };
  const auto check_size = [&](std::uint64_t pixels) {
    if (pixels <= kMaxImagePixels) return;
    refuse(std::format("the image has {} pixels, over the limit of {}", pixels, kMaxImagePixels));
  };
  if (bytes.empty()) refuse("the file is empty");
  const Header header = read_header(bytes);
  check_size(header.pixels);
  if (!header.complete) refuse("the image is cut short");

  cv::Mat image;
  try {
    image = decode_with_opencv(bytes, channels);
  } catch (const cv::Exception& error) {
    refuse("the image cannot be decoded: " + error.err);
  }
  if (image.empty()) refuse("not an image, or a damaged one");
  check_size(image.total());

  if (image.depth() == CV_16U) image.convertTo(image, CV_8U, 1.0 / 257);
  if (image.depth() == CV_32F || image.depth() == CV_64F) image.convertTo(image, CV_8U, 255);
  if (image.depth() != CV_8U) refuse("the image has signed or 32-bit integer samples");
  if (image.channels() % 2 == 0) image = over_white(image);
  if (image.channels() == 3) {
    cv::cvtColor(image, image, channels == 1 ? cv::COLOR_BGR2GRAY : cv::COLOR_BGR2RGB);
  } else if (channels == 3) {
    cv::cvtColor(image, image, cv::COLOR_GRAY2RGB);
  }
  return image;
}

}  // namespace crnn
