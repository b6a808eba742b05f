// Any bytes must give an InputError, or else a network that survives being written and read again.

#include <cstdlib>

#include "data/system/input_error.h"
#include "model/easyocr/infer_architecture.h"
#include "model/io/pth/reader.h"
#include "model/io/pth/writer.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  crnn::model::Weights weights;
  try {
    weights = crnn::model::parse_pth({reinterpret_cast<const char*>(data), size}, "input");
    crnn::model::infer_architecture(weights, "input");
  } catch (const crnn::InputError&) {
    return 0;
  }
  if (crnn::model::parse_pth(crnn::model::encode_pth(weights), "copy") != weights) std::abort();
  return 0;
}
