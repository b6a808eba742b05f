#include <algorithm>
#include <array>
#include <cstring>

#include "data/image/codecs/codecs.h"
#include "data/image/codecs/tiff_file.h"
#include "data/system/numbers.h"

namespace crnn::data {
namespace {

constexpr int kMaxSamplesPerPixel = 8;

/// libtiff's RGBA reader handles every compression, layout and colour model. However, it rounds
/// samples to 8 bits, and supports only some forms of alpha.
Image read_rgba(const TiffFile& file, Size size) {
  std::array<char, 1024> cause{};
  TIFFRGBAImage reader{};
  Image image(size, 4);
  if (TIFFRGBAImageBegin(&reader, file.get(), /*stop=*/1, cause.data()) == 0) {
    throw InputError(std::string("this form of TIFF is not supported: ") + cause.data());
  }
  reader.req_orientation = reader.orientation;
  const int succeeded = TIFFRGBAImageGet(
      &reader, reinterpret_cast<std::uint32_t*>(image.samples.data()), size.width, size.height);
  TIFFRGBAImageEnd(&reader);
  if (succeeded == 0) refuse_damaged_image();
  return image;
}

template <typename Number>
Number load(std::string_view row, std::size_t index) {
  Number value;
  std::memcpy(&value, &row[index * sizeof value], sizeof value);
  return value;
}

float sample_at(std::string_view row, std::size_t index, int bits) {
  if (bits == 64) return static_cast<float>(load<double>(row, index));
  if (bits == 32) return load<float>(row, index);
  if (bits == 16) return load<std::uint16_t>(row, index);
  const std::size_t end = (index + 1) * bits;
  const std::size_t first_byte = index * bits / 8;
  const std::uint64_t bytes = Numbers{row, true}(first_byte, (end + 7) / 8 - first_byte);
  return static_cast<float>(bytes >> (7 - (end + 7) % 8) & ((1 << bits) - 1));
}

/// Every sample as it is stored, from strips or tiles.
Plane read_samples(const TiffFile& file, Size size) {
  TIFF* const tiff = file.get();
  const bool tiled = TIFFIsTiled(tiff) != 0;
  const int bits = file.tag(TIFFTAG_BITSPERSAMPLE);
  Plane samples(size, file.tag(TIFFTAG_SAMPLESPERPIXEL));
  const int together = file.tag(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_CONTIG ? samples.channels : 1;
  const std::int64_t columns = tiled ? file.tag<std::uint32_t>(TIFFTAG_TILEWIDTH) : size.width;
  const std::int64_t rows =
      file.tag<std::uint32_t>(tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);
  const std::size_t stride = (columns * together * bits + 7) / 8;
  const tmsize_t block_size = tiled ? TIFFTileSize(tiff) : TIFFStripSize(tiff);
  // A tile may be larger than the image, but not by much.
  if (columns == 0 || rows == 0 || block_size / 8 > std::ssize(samples.samples) * 4 + (1 << 22)) {
    refuse_damaged_image();
  }
  std::string block(block_size, '\0');
  std::uint32_t number = 0;
  for (int channel = 0; channel < samples.channels; channel += together) {
    for (std::int64_t top = 0; top < size.height; top += rows) {
      for (std::int64_t left = 0; left < size.width; left += columns) {
        const auto height = static_cast<int>(std::min(rows, size.height - top));
        const tmsize_t read = (tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(
            tiff, number++, block.data(), block_size);
        if (read < static_cast<tmsize_t>(height * stride)) refuse_damaged_image();
        for (int y = 0; y < height; ++y) {
          const std::string_view row = std::string_view(block).substr(y * stride, stride);
          float* to = samples.row(static_cast<int>(top) + y) + left * samples.channels + channel;
          for (std::int64_t i = 0; i < std::min(columns, size.width - left) * together; ++i) {
            to[together == 1 ? i * samples.channels : i] = sample_at(row, i, bits);
          }
        }
      }
    }
  }
  return samples;
}

/// What a pixel's samples mean.
struct Layout {
  Layout(const TiffFile& file, const ImageHeader& header)
      : photometric(file.tag(TIFFTAG_PHOTOMETRIC, std::uint16_t{PHOTOMETRIC_MINISBLACK})),
        bits(file.tag(TIFFTAG_BITSPERSAMPLE)),
        samples(file.tag(TIFFTAG_SAMPLESPERPIXEL)),
        floats(file.tag(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP) {
    colours = photometric == PHOTOMETRIC_SEPARATED              ? 4
              : is_grey() || photometric == PHOTOMETRIC_PALETTE ? 1
                                                                : 3;
    std::uint16_t count = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetFieldDefaulted(file.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds);
    if (header.tiff_names_extra_samples && count > 0 && samples > colours) alpha = kinds[0];
    // OpenCV writes an alpha channel without the ExtraSamples tag that declares it.
    if (!header.tiff_names_extra_samples && photometric == PHOTOMETRIC_RGB && samples == 4) {
      alpha = EXTRASAMPLE_UNASSALPHA;
    }
    if (!floats) white = (1 << std::min(bits, 16)) - 1;
    if (bits == 16 && !floats) white = header.white;
  }

  bool is_grey() const { return photometric <= PHOTOMETRIC_MINISBLACK; }
  bool has_alpha() const { return alpha != EXTRASAMPLE_UNSPECIFIED; }

  int photometric;
  int bits;
  int samples;
  bool floats;
  int colours = 0;
  int alpha = EXTRASAMPLE_UNSPECIFIED;
  std::optional<int> white;
};

/// Converts grey or RGB samples that have more than 8 bits, or have alpha.
StoredPicture from_samples(const Plane& stored, const Layout& layout) {
  const float white = layout.white.value_or(layout.floats ? 1 : UINT16_MAX);
  Plane picture(stored.size(), layout.colours + (layout.has_alpha() ? 1 : 0));
  const float* from = stored.samples.data();
  for (auto to = picture.samples.begin(); to != picture.samples.end(); from += stored.channels) {
    const float opacity = layout.has_alpha() ? from[layout.colours] : white;
    const float gain = layout.alpha == EXTRASAMPLE_ASSOCALPHA && opacity > 0 ? white / opacity : 1;
    for (int c = 0; c < layout.colours; ++c) {
      *to++ =
          layout.photometric == PHOTOMETRIC_MINISWHITE ? white - from[c] * gain : from[c] * gain;
    }
    if (layout.has_alpha()) *to++ = opacity;
  }
  return {std::move(picture), layout.white};
}

StoredPicture from_rgba(const TiffFile& file, Size size, const Layout& layout) {
  Image rgba = read_rgba(file, size);
  if (layout.has_alpha()) {
    const Plane stored = read_samples(file, size);
    const float gain = 255.0F / static_cast<float>(layout.white.value_or(UINT16_MAX));
    for (std::size_t i = 0; i < rgba.samples.size() / 4; ++i) {
      rgba.samples[4 * i + 3] =
          to_byte(stored.samples[i * stored.channels + layout.colours] * gain);
    }
    return {std::move(rgba)};
  }
  Image image(size, layout.is_grey() ? 1 : 3);
  for (std::size_t i = 0; i < rgba.samples.size() / 4; ++i) {
    std::copy_n(&rgba.samples[4 * i], image.channels, &image.samples[i * image.channels]);
  }
  return {std::move(image)};
}

}  // namespace

StoredPicture decode_tiff(std::string_view bytes, const ImageHeader& header) {
  const TiffFile file(bytes);
  if (header.tiff_directory != TIFFCurrentDirOffset(file.get()) &&
      TIFFSetSubDirectory(file.get(), header.tiff_directory) == 0)
    refuse_damaged_image();
  const Layout layout(file, header);
  if (file.tag<std::uint32_t>(TIFFTAG_IMAGEWIDTH) != header.width ||
      file.tag<std::uint32_t>(TIFFTAG_IMAGELENGTH) != header.height) {
    refuse_damaged_image();
  }
  if (layout.floats ? layout.bits != 32 && layout.bits != 64
                    : layout.bits > 16 || file.tag(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_INT) {
    throw InputError(
        "a TIFF with signed, 32-bit integer or 16-bit float samples is not supported; convert it "
        "to PNG");
  }
  if (layout.samples > kMaxSamplesPerPixel) {
    throw InputError("a TIFF with over 8 samples in a pixel is not supported; convert it to PNG");
  }
  const bool plain = (layout.is_grey() || layout.photometric == PHOTOMETRIC_RGB) &&
                     layout.samples >= layout.colours;
  if (plain && (layout.bits > 8 || layout.samples > layout.colours)) {
    return from_samples(read_samples(file, header.size()), layout);
  }
  return from_rgba(file, header.size(), layout);
}

}  // namespace crnn::data
