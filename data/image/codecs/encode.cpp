#include "data/image/codecs/encode.h"

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>

#include <jpeglib.h>
#include <png.h>
#include <zlib.h>

#include "data/image/codecs/decode.h"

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

std::string encode_png(const Image& image, const std::string& comment, Resolution resolution) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = image.channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = 2 * image.samples.size() + 2 * png.height + 1024;
  std::string file(size, '\0');
  if (png_image_write_to_memory(&png, file.data(), &size, 0, image.samples.data(), 0, nullptr) ==
      0) {
    throw std::runtime_error(std::string("libpng: ") + png.message);
  }
  file.resize(size);
  constexpr std::size_t kEndOfHeader = 33;
  if (resolution != Resolution()) {
    const auto per_metre = [](double per_inch) {
      return big_endian(std::lround(per_inch / 0.0254));
    };
    file.insert(kEndOfHeader,
                chunk("pHYs", per_metre(resolution.x) + per_metre(resolution.y) + '\1'));
  }
  if (!comment.empty()) {
    file.insert(kEndOfHeader, chunk("tEXt", std::string("Comment") + '\0' + comment));
  }
  return file;
}

std::string encode_jpeg(const Image& image, int quality) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr) { throw std::bad_alloc(); };
  jpeg_create_compress(&jpeg);
  unsigned char* bytes = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &bytes, &size);
  jpeg.image_width = image.width;
  jpeg.image_height = image.height;
  jpeg.input_components = image.channels;
  jpeg.in_color_space = image.channels == 3 ? JCS_RGB : JCS_GRAYSCALE;
  jpeg_set_defaults(&jpeg);
  jpeg_set_quality(&jpeg, quality, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  for (int y = 0; y < image.height; ++y) {
    auto* row = const_cast<std::uint8_t*>(image.row(y));
    jpeg_write_scanlines(&jpeg, &row, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  const std::unique_ptr<unsigned char, decltype(&std::free)> owner(bytes, std::free);
  return {reinterpret_cast<const char*>(bytes), size};
}

Image with_jpeg_artefacts(const Image& image, int quality) {
  if (image.width > JPEG_MAX_DIMENSION) return image;
  return decode_image(encode_jpeg(image, quality), image.channels, "a JPEG");
}

}  // namespace crnn::data
