#include "data/image/codecs/header.h"

#include <algorithm>
#include <cstdlib>

#include <tiff.h>

#include "data/image/codecs/netpbm.h"
#include "data/system/numbers.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

using namespace std::string_view_literals;

constexpr double kInchesPerMetre = 1 / 0.0254;

/// Finds a tag in the first directory of a TIFF or BigTIFF file. Returns the offset of its first
/// value, and that value's size in bytes.
std::optional<std::pair<std::uint64_t, std::size_t>> find_tiff_tag(std::string_view bytes,
                                                                   std::uint64_t tag) {
  const Numbers read{bytes, bytes.starts_with("MM")};
  const bool big = read(2, 2) == 43;
  const std::size_t word = big ? 8 : 4;
  const std::size_t count_size = big ? 8 : 2;
  const std::uint64_t directory = read(word, word);
  std::uint64_t entry = directory + count_size;
  for (auto left = read(directory, count_size); left > 0 && entry < bytes.size(); --left) {
    if (read(entry, 2) == tag) {
      const std::uint64_t type = read(entry + 2, 2);
      const std::size_t size = type == TIFF_SHORT                            ? 2
                               : type == TIFF_LONG8 || type == TIFF_RATIONAL ? 8
                                                                             : 4;
      const std::uint64_t value = entry + 4 + word;
      return {{read(entry + 4, word) > word / size ? read(value, word) : value, size}};
    }
    entry += 4 + 2 * word;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> tiff_tag(std::string_view bytes, std::uint64_t tag) {
  const auto place = find_tiff_tag(bytes, tag);
  if (!place) return std::nullopt;
  return Numbers{bytes, bytes.starts_with("MM")}(place->first, place->second);
}

/// This also reads EXIF data, which has the form of a small TIFF file.
Resolution tiff_resolution(std::string_view bytes) {
  const Numbers read{bytes, bytes.starts_with("MM")};
  const std::uint64_t unit = tiff_tag(bytes, TIFFTAG_RESOLUTIONUNIT).value_or(RESUNIT_INCH);
  const auto per_inch = [&](int tag) -> double {
    const auto place = find_tiff_tag(bytes, tag);
    if (!place || unit == RESUNIT_NONE || read(place->first + 4, 4) == 0) return 0;
    return (unit == RESUNIT_CENTIMETER ? 2.54 : 1) * read(place->first, 4) /
           read(place->first + 4, 4);
  };
  return {per_inch(TIFFTAG_XRESOLUTION), per_inch(TIFFTAG_YRESOLUTION)};
}

int exif_orientation(std::string_view exif) {
  if (exif.starts_with("Exif\0\0"sv)) exif.remove_prefix(6);
  const std::uint64_t orientation = tiff_tag(exif, TIFFTAG_ORIENTATION).value_or(1);
  return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
}

/// libjpeg fills the missing rows of a truncated file with grey, so this checks for the end marker.
ImageHeader jpeg_header(std::string_view bytes) {
  constexpr std::uint64_t kStartOfScan = 0xDA;
  constexpr std::uint64_t kJfif = 0xE0;
  constexpr std::uint64_t kExif = 0xE1;
  const Numbers read{bytes, true};
  ImageHeader header;
  std::size_t at = 2;
  while ((at = bytes.find('\xFF', at)) != std::string_view::npos) {
    const std::uint64_t marker = read(at + 1, 1);
    if (marker == kStartOfScan) break;
    const bool starts_frame = marker >> 4 == 0xC && (marker == 0xC0 || marker % 4 != 0);
    if (starts_frame && header.width == 0) {
      header.width = read(at + 7, 2);
      header.height = read(at + 5, 2);
      header.jpeg_components = static_cast<int>(read(at + 9, 1));
    }
    const std::string_view content = bytes.substr(std::min(at + 4, bytes.size()));
    if (const std::uint64_t unit = read(at + 11, 1);
        marker == kJfif && content.starts_with("JFIF") && unit > 0) {
      const double to_inches = unit == 2 ? 2.54 : 1;
      header.resolution = {to_inches * read(at + 12, 2), to_inches * read(at + 14, 2)};
    }
    if (marker == kExif && content.starts_with("Exif\0\0"sv)) {
      header.orientation = exif_orientation(content);
      if (header.resolution == Resolution()) header.resolution = tiff_resolution(content.substr(6));
    }
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
    at += has_length ? 2 + read(at + 2, 2) : 1;
  }
  header.complete = bytes.find("\xFF\xD9", at) != std::string_view::npos;
  return header;
}

ImageHeader tiff_header(std::string_view bytes) {
  const auto tag = [&](int number, std::uint64_t usual) {
    return tiff_tag(bytes, number).value_or(usual);
  };
  ImageHeader header{tag(TIFFTAG_IMAGEWIDTH, 0), tag(TIFFTAG_IMAGELENGTH, 0)};
  const std::uint64_t most = tag(TIFFTAG_MAXSAMPLEVALUE, 0);
  if (most > UINT8_MAX && most < UINT16_MAX) header.white = most;
  header.tiff_names_extra_samples = tiff_tag(bytes, TIFFTAG_EXTRASAMPLES).has_value();
  header.orientation = exif_orientation(bytes);
  header.resolution = tiff_resolution(bytes);
  return header;
}

ImageHeader png_header(std::string_view bytes) {
  const Numbers read{bytes, true};
  ImageHeader header{read(16, 4), read(20, 4), bytes.rfind("IEND") != std::string_view::npos};
  for (std::size_t chunk = 8; chunk + 8 < bytes.size(); chunk += 12 + read(chunk, 4)) {
    const std::string_view kind = bytes.substr(chunk + 4, 4);
    if (kind == "eXIf") header.orientation = exif_orientation(bytes.substr(chunk + 8));
    if (kind == "pHYs" && read(chunk + 16, 1) == 1) {
      header.resolution = {read(chunk + 8, 4) / kInchesPerMetre,
                           read(chunk + 12, 4) / kInchesPerMetre};
    }
  }
  return header;
}

ImageHeader bmp_header(std::string_view bytes) {
  const Numbers read{bytes, false};
  if (read(14, 4) == 12) return {read(18, 2), read(20, 2)};
  const std::int64_t height = static_cast<std::int32_t>(read(22, 4));  // Negative if top-down.
  return {.width = read(18, 4),
          .height = static_cast<std::uint64_t>(std::abs(height)),
          .resolution = {read(38, 4) / kInchesPerMetre, read(42, 4) / kInchesPerMetre}};
}

ImageHeader webp_header(std::string_view bytes) {
  constexpr std::uint64_t kFourteenBits = 0x3FFF;
  const Numbers read{bytes, false};
  const bool complete = read(4, 4) + 8 <= bytes.size();
  if (read(15, 1) == 'X') {
    ImageHeader header{read(24, 3) + 1, read(27, 3) + 1, complete};
    for (std::size_t chunk = 12; chunk + 8 < bytes.size();
         chunk += (read(chunk + 4, 4) + 9) / 2 * 2) {
      if (bytes.substr(chunk, 4) == "EXIF")
        header.orientation = exif_orientation(bytes.substr(chunk + 8));
    }
    return header;
  }
  if (read(15, 1) == 'L') {
    return {(read(21, 4) & kFourteenBits) + 1, (read(21, 4) >> 14 & kFourteenBits) + 1, complete};
  }
  return {read(26, 2) & kFourteenBits, read(28, 2) & kFourteenBits, complete};
}

ImageHeader jpeg2000_header(std::string_view bytes) {
  const Numbers read{bytes, true};
  const std::size_t stream = std::min(bytes.find("\xFF\x4F\xFF\x51"), bytes.size());
  return {read(stream + 8, 4), read(stream + 12, 4)};
}

ImageHeader netpbm_header(std::string_view bytes) {
  bytes.remove_prefix(2);
  const ImageHeader header{take_netpbm_number(bytes), take_netpbm_number(bytes)};
  return bytes.empty() ? ImageHeader{.complete = false} : header;
}

}  // namespace

bool is_image_name(std::string_view name) {
  return has_extension(name, {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".webp",
                              ".pbm", ".pgm", ".ppm", ".jp2", ".gif"});
}

std::optional<ImageHeader> read_image_header(std::string_view bytes) {
  const auto starts = [&](auto... magic) { return (bytes.starts_with(magic) || ...); };
  using enum ImageFormat;
  const auto of = [](ImageFormat format, ImageHeader header) {
    header.format = format;
    return header;
  };
  if (starts("\xFF\xD8")) return of(jpeg, jpeg_header(bytes));
  if (starts("\x89PNG")) return of(png, png_header(bytes));
  if (starts("II*", "II+", "MM\0*"sv, "MM\0+"sv)) return of(tiff, tiff_header(bytes));
  if (const Numbers read{bytes, false}; starts("GIF8")) return of(gif, {read(6, 2), read(8, 2)});
  if (starts("BM")) return of(bmp, bmp_header(bytes));
  if (starts("RIFF")) return of(webp, webp_header(bytes));
  if (starts("\0\0\0\x0CjP"sv, "\xFF\x4F\xFF\x51")) return of(jpeg2000, jpeg2000_header(bytes));
  if (starts("P1", "P2", "P3", "P4", "P5", "P6")) return of(netpbm, netpbm_header(bytes));
  return std::nullopt;
}

}  // namespace crnn::data
