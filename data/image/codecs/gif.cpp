#include <algorithm>
#include <array>
#include <memory>

#include <gif_lib.h>

#include "data/image/codecs/codecs.h"

namespace crnn::data {
namespace {

void require(int status) {
  if (status != GIF_OK) refuse_damaged_image();
}

/// Skips to the first frame's pixels, and returns the palette index of its transparent colour.
int skip_extensions(GifFileType* gif) {
  GraphicsControlBlock control{};
  control.TransparentColor = NO_TRANSPARENT_COLOR;
  GifRecordType record{};
  while (DGifGetRecordType(gif, &record) == GIF_OK && record == EXTENSION_RECORD_TYPE) {
    int code = 0;
    GifByteType* block = nullptr;
    require(DGifGetExtension(gif, &code, &block));
    if (block != nullptr && code == GRAPHICS_EXT_FUNC_CODE) {
      require(DGifExtensionToGCB(block[0], block + 1, &control));
    }
    while (block != nullptr) require(DGifGetExtensionNext(gif, &block));
  }
  require(record == IMAGE_DESC_RECORD_TYPE ? DGifGetImageDesc(gif) : GIF_ERROR);
  return control.TransparentColor;
}

std::vector<int> order_of_rows(const GifImageDesc& frame) {
  using Passes = std::vector<std::pair<int, int>>;
  std::vector<int> rows;
  for (const auto& [first, step] :
       frame.Interlace ? Passes{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : Passes{{0, 1}}) {
    for (int y = first; y < frame.Height; y += step) rows.push_back(frame.Top + y);
  }
  return rows;
}

}  // namespace

// Only the first frame is read, by hand, since DGifSlurp would unpack a whole animation.
StoredPicture decode_gif(std::string_view bytes, const ImageHeader& header) {
  const auto read = [](GifFileType* file, GifByteType* to, int wanted) {
    auto& rest = *static_cast<std::string_view*>(file->UserData);
    const std::size_t count = rest.copy(reinterpret_cast<char*>(to), wanted);
    rest.remove_prefix(count);
    return static_cast<int>(count);
  };
  const auto close = [](GifFileType* file) { DGifCloseFile(file, nullptr); };
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&bytes, read, nullptr));
  if (!gif) refuse_damaged_image();
  const int transparent = skip_extensions(gif.get());
  const GifImageDesc& frame = gif->Image;
  const ColorMapObject* palette = frame.ColorMap != nullptr ? frame.ColorMap : gif->SColorMap;
  Image image(header.size(), 3, 255);
  if (palette == nullptr || frame.Width == 0 || frame.Left + frame.Width > image.width ||
      frame.Top + frame.Height > image.height) {
    refuse_damaged_image();
  }
  std::vector<GifPixelType> indices(frame.Width);
  for (const int y : order_of_rows(frame)) {
    require(DGifGetLine(gif.get(), indices.data(), frame.Width));
    for (int x = 0; x < frame.Width; ++x) {
      if (indices[x] == transparent) continue;
      if (indices[x] >= palette->ColorCount) refuse_damaged_image();
      const auto [red, green, blue] = palette->Colors[indices[x]];
      std::ranges::copy(std::array{red, green, blue}, image.row(y) + 3 * (frame.Left + x));
    }
  }
  return {std::move(image)};
}

}  // namespace crnn::data
