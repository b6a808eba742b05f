#include <algorithm>
#include <memory>

#include <webp/demux.h>

#include "data/image/codecs/codecs.h"

namespace crnn::data {

// libwebp's animation decoder reads still pictures too.
StoredPicture decode_webp(std::string_view bytes, const ImageHeader& header) {
  const WebPData file{reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&file, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info{};
  std::uint8_t* rgba = nullptr;
  int time = 0;
  if (!decoder || WebPAnimDecoderGetInfo(decoder.get(), &info) == 0 ||
      info.canvas_width != header.width || info.canvas_height != header.height ||
      WebPAnimDecoderGetNext(decoder.get(), &rgba, &time) == 0) {
    refuse_damaged_image();
  }
  Image image(header.size(), 4);
  std::copy_n(rgba, image.samples.size(), image.samples.begin());
  return {std::move(image)};
}

}  // namespace crnn::data
