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

/// A file may give its pixels' shape without their size. They then get the usual size across.
Resolution resolution_of(double x, double y, std::optional<double> units_per_inch) {
  if (x <= 0 || y <= 0 || (!units_per_inch && x == y)) return {};
  const double scale = units_per_inch.value_or(Resolution::kUsual / x);
  return {x * scale, y * scale};
}

/// One directory of a TIFF or BigTIFF file. EXIF data is a small TIFF file too.
class TiffDirectory {
 public:
  explicit TiffDirectory(std::string_view bytes)
      : read_{bytes, bytes.starts_with("MM")},
        word_(read_(2, 2) == 43 ? 8 : 4),
        offset_(read_(word_, word_)) {}

  std::uint64_t offset() const { return offset_; }

  /// Moves to the next directory. False if this was the last.
  bool advance() {
    const std::uint64_t next = read_(entry(read_(offset_, count_size())), word_);
    if (next == 0 || next == offset_ || next >= read_.bytes.size()) return false;
    offset_ = next;
    return true;
  }

  /// The tag's first value.
  std::optional<std::uint64_t> number(int tag) const {
    const auto place = find(tag);
    return place ? std::optional(read_(place->first, place->second)) : std::nullopt;
  }

  bool is_page() const {
    return (number(TIFFTAG_SUBFILETYPE).value_or(0) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0;
  }

  int orientation() const {
    const std::uint64_t stated = number(TIFFTAG_ORIENTATION).value_or(1);
    return stated >= 1 && stated <= 8 ? static_cast<int>(stated) : 1;
  }

  Resolution resolution() const {
    const std::uint64_t unit = number(TIFFTAG_RESOLUTIONUNIT).value_or(RESUNIT_INCH);
    return resolution_of(
        fraction(TIFFTAG_XRESOLUTION), fraction(TIFFTAG_YRESOLUTION),
        unit == RESUNIT_NONE ? std::nullopt : std::optional(unit == RESUNIT_CENTIMETER ? 2.54 : 1));
  }

 private:
  std::size_t count_size() const { return word_ == 8 ? 8 : 2; }
  std::uint64_t entry(std::uint64_t index) const {
    return offset_ + count_size() + index * (4 + 2 * word_);
  }

  /// Where the tag's first value lies, and its length in bytes.
  std::optional<std::pair<std::uint64_t, std::size_t>> find(std::uint64_t tag) const {
    const std::uint64_t count = std::min<std::uint64_t>(read_(offset_, count_size()), UINT16_MAX);
    for (std::uint64_t i = 0; i < count && entry(i) < read_.bytes.size(); ++i) {
      if (read_(entry(i), 2) != tag) continue;
      const std::uint64_t type = read_(entry(i) + 2, 2);
      const std::size_t size = type == TIFF_SHORT                            ? 2
                               : type == TIFF_LONG8 || type == TIFF_RATIONAL ? 8
                                                                             : 4;
      const std::uint64_t value = entry(i) + 4 + word_;
      return {{read_(entry(i) + 4, word_) > word_ / size ? read_(value, word_) : value, size}};
    }
    return std::nullopt;
  }

  double fraction(int tag) const {
    const auto place = find(tag);
    const auto divisor = static_cast<double>(place ? read_(place->first + 4, 4) : 0);
    return divisor > 0 ? static_cast<double>(read_(place->first, 4)) / divisor : 0;
  }

  Numbers read_;
  std::size_t word_;
  std::uint64_t offset_;
};

TiffDirectory exif_directory(std::string_view exif) {
  if (exif.starts_with("Exif\0\0"sv)) exif.remove_prefix(6);
  return TiffDirectory(exif);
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
      header.is_common_jpeg = marker <= 0xC2 && read(at + 4, 1) == 8;
    }
    const std::string_view content = bytes.substr(std::min(at + 4, bytes.size()));
    if (marker == kJfif && content.starts_with("JFIF")) {
      const std::uint64_t unit = read(at + 11, 1);
      header.resolution =
          resolution_of(read(at + 12, 2), read(at + 14, 2),
                        unit == 0 ? std::nullopt : std::optional(unit == 2 ? 2.54 : 1));
    }
    if (marker == kExif && content.starts_with("Exif\0\0"sv)) {
      header.orientation = exif_directory(content).orientation();
      if (header.resolution == Resolution())
        header.resolution = exif_directory(content).resolution();
    }
    const bool has_length = marker >= 0xC0 && marker != 0xFF && (marker < 0xD0 || marker > 0xD9);
    at += has_length ? 2 + read(at + 2, 2) : 1;
  }
  header.complete = bytes.find("\xFF\xD9", at) != std::string_view::npos;
  return header;
}

ImageHeader tiff_header(std::string_view bytes) {
  const auto advance_to_page = [](TiffDirectory& directory) {
    constexpr int kMostThumbnails = 32;  // Directories may also form a loop.
    for (int i = 0; i < kMostThumbnails && directory.advance(); ++i) {
      if (directory.is_page()) return true;
    }
    return false;
  };
  TiffDirectory page(bytes);
  if (TiffDirectory later = page; !page.is_page() && advance_to_page(later)) page = later;
  ImageHeader header{page.number(TIFFTAG_IMAGEWIDTH).value_or(0),
                     page.number(TIFFTAG_IMAGELENGTH).value_or(0)};
  const std::uint64_t most = page.number(TIFFTAG_MAXSAMPLEVALUE).value_or(0);
  if (most > UINT8_MAX && most < UINT16_MAX) header.white = most;
  header.tiff_names_extra_samples = page.number(TIFFTAG_EXTRASAMPLES).has_value();
  header.orientation = page.orientation();
  header.resolution = page.resolution();
  header.tiff_directory = page.offset();
  header.has_more_pages = advance_to_page(page);
  return header;
}

ImageHeader png_header(std::string_view bytes) {
  const Numbers read{bytes, true};
  ImageHeader header{read(16, 4), read(20, 4), bytes.rfind("IEND") != std::string_view::npos};
  for (std::size_t chunk = 8; chunk + 8 < bytes.size(); chunk += 12 + read(chunk, 4)) {
    const std::string_view kind = bytes.substr(chunk + 4, 4);
    if (kind == "eXIf") header.orientation = exif_directory(bytes.substr(chunk + 8)).orientation();
    if (kind == "pHYs") {
      header.resolution = resolution_of(
          read(chunk + 8, 4), read(chunk + 12, 4),
          read(chunk + 16, 1) == 1 ? std::optional(1 / kInchesPerMetre) : std::nullopt);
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
        header.orientation = exif_directory(bytes.substr(chunk + 8)).orientation();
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
  return has_extension(
      name, {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".pbm", ".pgm",
             ".ppm", ".pnm", ".jp2", ".j2k", ".j2c", ".jpf", ".jpx", ".jpe", ".gif"});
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
