#include "data/sources/listing.h"

#include "data/base/file.h"
#include "data/image/decode.h"

namespace crnn::data {

std::optional<std::string> Store::fetch(const Sample& sample) const {
  const std::filesystem::path path = image_file(sample);
  if (std::error_code error; !std::filesystem::is_regular_file(path, error)) return std::nullopt;
  return read_file(path);
}

cv::Mat Store::decode(const Sample& sample, std::string_view bytes, int channels) const {
  return decode_image(bytes, channels, image(sample));
}

}  // namespace crnn::data
