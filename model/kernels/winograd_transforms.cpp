#include "model/kernels/winograd_transforms.h"

#include "model/kernels/highway_targets.h"
#include "model/kernels/winograd_matrices.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/winograd_transforms.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::model::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, 8>;
using Vector = hn::Vec<Floats>;
constexpr int kWidth = hn::MaxLanes(Floats{});

/// out = M in. Unrolled, so that the matrix's zeros and ones cost nothing.
template <auto M>
HWY_INLINE void multiply(const Vector* in, Vector* out, int out_stride) {
#pragma GCC unroll 6
  for (int row = 0; row < M.kRows; ++row) {
    // Adding to minus zero changes nothing, so the compiler may leave it out.
    Vector sum = hn::Set(Floats{}, -0.0F);
#pragma GCC unroll 6
    for (int k = 0; k < M.kColumns; ++k) {
      const auto coefficient = static_cast<float>(M.at[row][k]);
      if (coefficient != 0) sum = sum + hn::Set(Floats{}, coefficient) * in[k];
    }
    out[row * out_stride] = sum;
  }
}

/// to = M from M', for each channel: the columns first, and then the rows.
template <auto M>
HWY_INLINE void transform(const Tile<M.kColumns>& from, const Tile<M.kRows>& to, int channels) {
  for (int c = 0; c < channels; c += kWidth) {
    Vector left_product[M.kRows * M.kColumns];
    Vector line[6];
    for (int x = 0; x < M.kColumns; ++x) {
#pragma GCC unroll 6
      for (int y = 0; y < M.kColumns; ++y) {
        line[y] = hn::LoadU(Floats{}, from[y * M.kColumns + x] + c);
      }
      multiply<M>(line, left_product + x, M.kColumns);
    }
    for (int y = 0; y < M.kRows; ++y) {
      multiply<M>(left_product + y * M.kColumns, line, 1);
#pragma GCC unroll 6
      for (int x = 0; x < M.kRows; ++x) hn::StoreU(line[x], Floats{}, to[y * M.kRows + x] + c);
    }
  }
}

void by_b_transposed(const Tile<6>& from, const Tile<6>& to, int channels) {
  transform<winograd::kInput>(from, to, channels);
}

void by_g(const Tile<3>& from, const Tile<6>& to, int channels) {
  transform<winograd::kKernel>(from, to, channels);
}

void by_g_transposed(const Tile<6>& from, const Tile<3>& to, int channels) {
  transform<winograd::kKernel.transposed()>(from, to, channels);
}

void by_a(const Tile<4>& from, const Tile<6>& to, int channels) {
  transform<winograd::kOutput>(from, to, channels);
}

void by_a_transposed(const Tile<6>& from, const Tile<4>& to, int channels) {
  transform<winograd::kOutput.transposed()>(from, to, channels);
}

}  // namespace
}  // namespace crnn::model::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::model::kernels {

HWY_EXPORT(by_b_transposed);
HWY_EXPORT(by_g);
HWY_EXPORT(by_g_transposed);
HWY_EXPORT(by_a);
HWY_EXPORT(by_a_transposed);

void transform_input(const Tile<6>& pixels, const Tile<6>& transformed, int channels) {
  HWY_DYNAMIC_DISPATCH(by_b_transposed)(pixels, transformed, channels);
}

void transform_kernel(const Tile<3>& kernel, const Tile<6>& transformed, int channels) {
  HWY_DYNAMIC_DISPATCH(by_g)(kernel, transformed, channels);
}

void restore_output(const Tile<6>& transformed, const Tile<4>& pixels, int channels) {
  HWY_DYNAMIC_DISPATCH(by_a_transposed)(transformed, pixels, channels);
}

void transform_output_gradient(const Tile<4>& pixels, const Tile<6>& transformed, int channels) {
  HWY_DYNAMIC_DISPATCH(by_a)(pixels, transformed, channels);
}

void restore_kernel_gradient(const Tile<6>& transformed, const Tile<3>& kernel, int channels) {
  HWY_DYNAMIC_DISPATCH(by_g_transposed)(transformed, kernel, channels);
}

}  // namespace crnn::model::kernels
#endif
