#include <immintrin.h>

#include "model/kernels/int8_blocks.h"

namespace crnn::model::kernels {
namespace {

struct Avx {
  using Ints = std::int32_t __attribute__((vector_size(32)));
  using Floats = float __attribute__((vector_size(32)));
  static constexpr int kVectors = 2;
};

struct AvxVnni : Avx {
  static constexpr int kRows = 6;

  static Ints add_dots(Ints sums, Ints inputs, Ints weights) {
    asm("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sums) : "x"(inputs), "x"(weights));
    return sums;
  }
};

struct Avx2 : Avx {
  static constexpr int kRows = 4;

  static Ints add_dots(Ints sums, Ints inputs, Ints weights) {
    const __m256i pairs =
        _mm256_maddubs_epi16(reinterpret_cast<__m256i>(inputs), reinterpret_cast<__m256i>(weights));
    return sums + reinterpret_cast<Ints>(_mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
  }
};

}  // namespace

void multiply_avx_vnni(const Int8Product& product) {
  Int8Blocks<AvxVnni>::multiply(product);
}

void multiply_avx2(const Int8Product& product) {
  Int8Blocks<Avx2>::multiply(product);
}

}  // namespace crnn::model::kernels
