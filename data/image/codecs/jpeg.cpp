#include <cstdio>
#include <memory>

#include <jpeglib.h>
// It needs the header above.
#include <jerror.h>

#include "data/image/codecs/codecs.h"

namespace crnn::data {
namespace {

/// JPEG files store CMYK values inverted, following Photoshop.
Image from_cmyk(const Image& inks) {
  Image image(inks.size(), 3);
  const std::uint8_t* from = inks.samples.data();
  for (auto to = image.samples.begin(); to != image.samples.end(); from += 4) {
    for (int c = 0; c < 3; ++c) *to++ = from[3] - ((255 - from[c]) * from[3] >> 8);
  }
  return image;
}

}  // namespace

StoredPicture decode_jpeg(std::string_view bytes, const ImageHeader& header, int channels) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = [](j_common_ptr failed) {
    if (failed->err->msg_code != JERR_SOF_UNSUPPORTED) refuse_damaged_image();
    throw InputError("this build cannot read lossless or hierarchical JPEG; convert it to PNG");
  };
  // libjpeg only warns of missing or corrupt data, and fills the gap with grey.
  errors.emit_message = [](j_common_ptr warned, int /*level*/) {
    for (const int code : {JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_JPEG_EOF, JWRN_MUST_RESYNC}) {
      if (warned->err->msg_code == code) throw InputError("the image is damaged or cut short");
    }
  };
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &jpeg, jpeg_destroy_decompress);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&jpeg, TRUE);
  if (jpeg.image_width != header.width || jpeg.image_height != header.height)
    refuse_damaged_image();
  if (jpeg.data_precision != 8) throw InputError("JPEG of other than 8 bits is not supported");

  const bool cmyk = jpeg.num_components == 4;
  // In lossless JPEG the library converts no colours.
  const bool grey = jpeg.num_components == 1 || (channels == 1 && header.is_common_jpeg);
  jpeg.out_color_space = cmyk ? JCS_CMYK : grey ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_start_decompress(&jpeg);
  Image image(header.size(), jpeg.output_components);
  for (int y = 0; y < image.height; ++y) {
    std::uint8_t* row = image.row(y);
    if (jpeg_read_scanlines(&jpeg, &row, 1) != 1) refuse_damaged_image();
  }
  return {cmyk ? from_cmyk(image) : std::move(image)};
}

}  // namespace crnn::data
