#include "data/image/png.h"

#include <vector>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <zlib.h>

namespace crnn::data {

namespace {

std::string big_endian(std::size_t number) {
  std::string bytes;
  for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
  return bytes;
}

std::string chunk(const std::string& kind, const std::string& content) {
  const std::string body = kind + content;
  return big_endian(content.size()) + body +
         big_endian(crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

}  // namespace

std::string encode_png(const cv::Mat& image, const std::string& comment) {
  cv::Mat bgr;
  if (image.channels() == 3) cv::cvtColor(image, bgr, cv::COLOR_RGB2BGR);
  std::vector<uchar> png;
  cv::imencode(".png", bgr.empty() ? image : bgr, png);
  std::string file(png.begin(), png.end());
  constexpr std::size_t kEndOfHeader = 33;
  if (!comment.empty())
    file.insert(kEndOfHeader, chunk("tEXt", std::string("Comment") + '\0' + comment));
  return file;
}

}  // namespace crnn::data
