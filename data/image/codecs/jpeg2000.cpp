#include <algorithm>
#include <memory>

#include <openjpeg.h>

#include "data/image/codecs/codecs.h"

namespace crnn::data {
namespace {

template <typename Object, auto Destroy>
using Owned = std::unique_ptr<Object, decltype([](Object* object) { Destroy(object); })>;

struct MemoryFile {
  std::string_view bytes;
  std::size_t position = 0;

  static MemoryFile& of(void* handle) { return *static_cast<MemoryFile*>(handle); }

  void serve(opj_stream_t* stream) {
    opj_stream_set_user_data(stream, this, nullptr);
    opj_stream_set_user_data_length(stream, bytes.size());
    opj_stream_set_read_function(stream, [](void* to, OPJ_SIZE_T wanted, void* file) {
      auto& [content, at] = of(file);
      if (at >= content.size()) return static_cast<OPJ_SIZE_T>(-1);
      const std::size_t count = content.copy(static_cast<char*>(to), wanted, at);
      at += count;
      return count;
    });
    opj_stream_set_skip_function(stream, [](OPJ_OFF_T count, void* file) {
      of(file).position += count;
      return count;
    });
    opj_stream_set_seek_function(stream, [](OPJ_OFF_T place, void* file) -> OPJ_BOOL {
      of(file).position = place;
      return OPJ_TRUE;
    });
  }
};

void from_ycc(Raster<std::uint16_t>& raster, int white) {
  const double middle = (white + 1) / 2.0;
  for (std::size_t i = 0; i < raster.samples.size(); i += raster.channels) {
    std::uint16_t* pixel = &raster.samples[i];
    const double y = pixel[0] + 0.5;
    const double blue = pixel[1] - middle;
    const double red = pixel[2] - middle;
    for (const double value : {y + 1.402 * red, y - 0.344 * blue - 0.714 * red, y + 1.772 * blue}) {
      *pixel++ = static_cast<std::uint16_t>(std::clamp<double>(value, 0, white));
    }
  }
}

StoredPicture interleave(const opj_image_t& image) {
  const opj_image_comp_t& first = image.comps[0];
  if (image.color_space == OPJ_CLRSPC_CMYK || image.numcomps > 4 || first.prec > 16) {
    throw InputError(
        "JPEG 2000 in CMYK, or with over 4 channels or 16 bits, is not supported; convert it to "
        "PNG");
  }
  const int white = (1 << first.prec) - 1;
  Raster<std::uint16_t> raster({static_cast<int>(first.w), static_cast<int>(first.h)},
                               static_cast<int>(image.numcomps));
  if (raster.samples.empty()) refuse_damaged_image();
  for (int c = 0; c < raster.channels; ++c) {
    // A channel may be subsampled, or differ from the first in its bit depth.
    const opj_image_comp_t& channel = image.comps[c];
    if (channel.data == nullptr || channel.w == 0 || channel.h == 0) refuse_damaged_image();
    const std::int64_t most = (std::int64_t{1} << channel.prec) - 1;
    const std::int64_t zero = channel.sgnd != 0 ? (most + 1) / 2 : 0;
    for (int y = 0; y < raster.height; ++y) {
      const OPJ_INT32* row = channel.data + std::uint64_t{channel.h} * y / first.h * channel.w;
      for (int x = 0; x < raster.width; ++x) {
        const std::int64_t value =
            row[channel.w == first.w ? x : std::uint64_t{channel.w} * x / first.w];
        raster.row(y)[x * raster.channels + c] = std::clamp<std::int64_t>(
            most == white ? value + zero : (value + zero) * white / most, 0, white);
      }
    }
  }
  if (image.color_space == OPJ_CLRSPC_SYCC && raster.channels >= 3) from_ycc(raster, white);
  return {std::move(raster), white < UINT16_MAX ? std::optional(white) : std::nullopt};
}

}  // namespace

StoredPicture decode_jpeg2000(std::string_view bytes, const ImageHeader& header) {
  MemoryFile file{bytes};
  const Owned<opj_stream_t, opj_stream_destroy> stream(opj_stream_create(1 << 16, OPJ_TRUE));
  const Owned<opj_codec_t, opj_destroy_codec> codec(
      opj_create_decompress(bytes.starts_with('\xFF') ? OPJ_CODEC_J2K : OPJ_CODEC_JP2));
  if (!stream || !codec) throw std::bad_alloc();
  file.serve(stream.get());
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  opj_image_t* described = nullptr;
  const bool opened = opj_setup_decoder(codec.get(), &parameters) != 0 &&
                      opj_read_header(stream.get(), codec.get(), &described) != 0;
  const Owned<opj_image_t, opj_image_destroy> image(described);
  if (!opened || image->x1 != header.width || image->y1 != header.height ||
      opj_decode(codec.get(), stream.get(), image.get()) == 0) {
    refuse_damaged_image();
  }
  return interleave(*image);
}

}  // namespace crnn::data
