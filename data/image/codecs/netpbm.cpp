#include "data/image/codecs/netpbm.h"

#include "data/image/codecs/codecs.h"
#include "data/system/numbers.h"

namespace crnn::data {

StoredPicture decode_netpbm(std::string_view bytes) {
  const int form = bytes[1] - '1';  // P1-P3 are bilevel, grey and RGB as text; P4-P6 are binary.
  const bool as_text = form < 3;
  const bool bilevel = form % 3 == 0;
  bytes.remove_prefix(2);
  const Size size{static_cast<int>(take_netpbm_number(bytes)),
                  static_cast<int>(take_netpbm_number(bytes))};
  const std::uint64_t white = bilevel ? 1 : take_netpbm_number(bytes);
  if (white == 0 || white > UINT16_MAX || bytes.empty()) refuse_damaged_image();
  bytes.remove_prefix(1);

  Raster<std::uint16_t> raster(size, form % 3 == 2 ? 3 : 1);
  const Numbers read{bytes, true};
  const std::size_t width = white > UINT8_MAX ? 2 : 1;
  const std::size_t stride = bilevel ? (raster.row_size() + 7) / 8 : raster.row_size() * width;
  if (!as_text && stride * size.height > bytes.size()) throw InputError("the image is cut short");
  for (int y = 0; y < size.height; ++y) {
    for (std::size_t i = 0; i < raster.row_size(); ++i) {
      const std::uint64_t value = as_text   ? take_netpbm_number(bytes, bilevel ? 1 : 19)
                                  : bilevel ? read(y * stride + i / 8, 1) >> (7 - i % 8) & 1
                                            : read(y * stride + i * width, width);
      if (value == UINT64_MAX) throw InputError("the image is cut short");
      raster.row(y)[i] = bilevel ? (value == 0 ? 1 : 0) : std::min(value, white);
    }
  }
  return {std::move(raster), static_cast<int>(white)};
}

}  // namespace crnn::data
