// BMP and Netpbm are decoded by hand. They have no library of their own, and the small
// general-purpose ones lack run-length BMP and plain-text Netpbm.

#include <algorithm>
#include <array>
#include <bit>

#include "data/image/codecs/codecs.h"
#include "data/system/numbers.h"

namespace crnn::data {
namespace {

enum Compression : std::uint8_t { kNone, kRuns8, kRuns4, kMasks };

/// Reads element `index` of an array of `bits`-bit numbers that starts at byte `offset`.
std::uint32_t packed(const Numbers& read, std::uint64_t offset, std::uint64_t index, int bits) {
  if (bits >= 8) return read(offset + index * bits / 8, bits / 8);
  return read(offset + index * bits / 8, 1) >> (8 - bits - index * bits % 8) & ((1 << bits) - 1);
}

void unpack_runs(const Numbers& read, std::uint64_t at, int bits, Raster<std::uint32_t>& values) {
  enum Escape : std::uint8_t { kEndOfRow, kEndOfImage, kMove };
  std::int64_t x = 0;
  for (std::int64_t y = 0; y < values.height;) {
    if (at + 2 > read.bytes.size()) throw InputError("the image is cut short");
    const std::uint64_t count = read(at, 1);
    const std::uint64_t code = read(at + 1, 1);
    at += 2;
    if (count > 0 || code > kMove) {
      for (std::uint64_t i = 0; i < (count > 0 ? count : code) && x < values.width; ++i) {
        values.samples[y * values.width + x++] =
            count > 0 ? packed(read, at - 1, i % (8 / bits), bits) : packed(read, at, i, bits);
      }
      if (count == 0) at += (code * bits + 15) / 16 * 2;
    } else if (code == kMove) {
      x += read(at++, 1);
      y += read(at++, 1);
    } else {
      x = 0;
      y = code == kEndOfRow ? y + 1 : values.height;
    }
  }
}

/// The bit masks of red, green, blue and alpha.
std::array<std::uint32_t, 4> masks_of(const Numbers& read, int bits, std::uint64_t compression) {
  const auto mask = [&](int offset) { return static_cast<std::uint32_t>(read(offset, 4)); };
  if (compression == kMasks)
    return {mask(54), mask(58), mask(62), read(14, 4) >= 56 ? mask(66) : 0};
  if (bits == 16) return {0x7C00, 0x3E0, 0x1F, 0};
  return {0xFF0000, 0xFF00, 0xFF, 0};
}

}  // namespace

StoredPicture decode_bmp(std::string_view bytes, const ImageHeader& header) {
  const Numbers read{bytes, false};
  const std::uint64_t start = read(10, 4);
  const std::uint64_t palette = 14 + read(14, 4);
  const bool os2 = read(14, 4) == 12;
  const auto bits = static_cast<int>(read(os2 ? 24 : 28, 2));
  const std::uint64_t compression = os2 ? std::uint64_t{kNone} : read(30, 4);
  if (compression > kMasks)
    throw InputError("this form of BMP is not supported; convert it to PNG");
  if (bits != 24 && (bits > 32 || !std::has_single_bit(1U * bits))) refuse_damaged_image();

  const bool in_runs = compression == kRuns8 || compression == kRuns4;
  const std::uint64_t stride = (header.width * bits + 31) / 32 * 4;
  if (!in_runs &&
      start + stride * (header.height - 1) + (header.width * bits + 7) / 8 > bytes.size()) {
    throw InputError("the image is cut short");
  }
  Raster<std::uint32_t> values(header.size());
  if (in_runs) unpack_runs(read, start, compression == kRuns8 ? 8 : 4, values);

  const auto masks = masks_of(read, bits, compression);
  const bool top_down = !os2 && static_cast<std::int32_t>(read(22, 4)) < 0;
  Image image(header.size(), masks[3] != 0 ? 4 : 3);
  for (int y = 0; y < image.height; ++y) {
    std::uint8_t* to = image.row(top_down ? y : image.height - 1 - y);
    for (int x = 0; x < image.width; ++x) {
      std::uint64_t value = in_runs ? values.row(y)[x] : packed(read, start + y * stride, x, bits);
      if (bits <= 8) value = read(palette + value * (os2 ? 3 : 4), 3);
      for (int c = 0; c < image.channels; ++c) {
        *to++ = masks[c] == 0 ? 0 : (value & masks[c]) * 255 / masks[c];
      }
    }
  }
  return {std::move(image)};
}

}  // namespace crnn::data
