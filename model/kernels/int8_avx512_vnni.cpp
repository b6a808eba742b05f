#include "model/kernels/int8_blocks.h"

namespace crnn::model::kernels {
namespace {

struct Avx512Vnni {
  using Ints = std::int32_t __attribute__((vector_size(64)));
  using Floats = float __attribute__((vector_size(64)));
  static constexpr int kRows = 6;
  static constexpr int kVectors = 4;

  static Ints add_dots(Ints sums, Ints inputs, Ints weights) {
    // With the intrinsic, GCC copies every sum to another register and back.
    asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(inputs), "v"(weights));
    return sums;
  }
};

}  // namespace

void multiply_avx512_vnni(const Int8Product& product) {
  Int8Blocks<Avx512Vnni>::multiply(product);
}

}  // namespace crnn::model::kernels
