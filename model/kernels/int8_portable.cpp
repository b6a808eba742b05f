#include "model/kernels/int8_blocks.h"

namespace crnn::model::kernels {
namespace {

struct Portable {
  using Ints = std::int32_t __attribute__((vector_size(16)));
  using Floats = float __attribute__((vector_size(16)));
  static constexpr int kRows = 2;
  static constexpr int kVectors = 4;

  static Ints add_dots(Ints sums, Ints inputs, Ints weights) {
    for (int shift = 0; shift < 32; shift += 8) {
      sums += (inputs >> shift & 0xFF) * (((weights >> shift & 0xFF) ^ 0x80) - 0x80);
    }
    return sums;
  }
};

}  // namespace

void multiply_portably(const Int8Product& product) {
  Int8Blocks<Portable>::multiply(product);
}

}  // namespace crnn::model::kernels
