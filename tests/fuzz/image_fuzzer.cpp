// Any bytes must give an InputError, or else a line that can be read.

#include <cstdlib>

#include "data/image/codecs/decode.h"
#include "data/image/line/scale.h"
#include "data/system/input_error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace crnn::data;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  // A large image is legal, and only slow.
  const auto header = read_image_header(bytes);
  if (header && (header->width > 200 || header->height > 200)) return -1;
  try {
    const int channels = size % 2 == 0 ? 1 : 3;
    const Preprocessing preprocessing{.channels = channels, .normalize = size % 3 == 0};
    const Image line =
        scale_image(decode_image(bytes, channels, "input"), preprocessing, "input").pixels;
    if (line.height != preprocessing.height || line.channels != channels) std::abort();
  } catch (const crnn::InputError&) {
    return 0;
  }
  return 0;
}
