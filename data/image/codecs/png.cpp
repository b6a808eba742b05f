#include <png.h>

#include "data/image/codecs/codecs.h"

namespace crnn::data {
namespace {

struct PngReader {
  PngReader() = default;
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png, &info, nullptr); }

  template <typename Sample>
  StoredPicture read(Size size) {
    Raster<Sample> raster(size, png_get_channels(png, info));
    std::vector<png_bytep> rows(size.height);
    for (int y = 0; y < size.height; ++y) rows[y] = reinterpret_cast<png_bytep>(raster.row(y));
    png_read_image(png, rows.data());
    return {std::move(raster)};
  }

  png_structp png = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, const char*) { refuse_damaged_image(); },
      [](png_structp, const char*) {});
  png_infop info = png_create_info_struct(png);
};

}  // namespace

StoredPicture decode_png(std::string_view bytes, const ImageHeader& header) {
  PngReader reader;
  auto& [png, info] = reader;
  if (info == nullptr) throw std::bad_alloc();
  png_set_read_fn(png, &bytes, [](png_structp file, png_bytep to, std::size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(file));
    if (count > rest.size()) refuse_damaged_image();
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(to), count));
  });
  png_read_info(png, info);
  if (png_get_image_width(png, info) != header.width ||
      png_get_image_height(png, info) != header.height) {
    refuse_damaged_image();
  }
  png_set_expand(png);  // Expands palettes, depths under 8 bits, and a transparent colour.
  png_set_swap(png);
  png_set_interlace_handling(png);
  png_read_update_info(png, info);
  return png_get_bit_depth(png, info) == 16 ? reader.read<std::uint16_t>(header.size())
                                            : reader.read<std::uint8_t>(header.size());
}

}  // namespace crnn::data
