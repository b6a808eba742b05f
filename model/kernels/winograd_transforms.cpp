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
using Floats = hn::CappedTag<float, 16>;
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

/// M from, for the channels from `c` on.
template <auto M>
HWY_INLINE void multiply_columns(const Tile<M.kColumns>& from, int c, Vector* product) {
  for (int x = 0; x < M.kColumns; ++x) {
    Vector column[6];
#pragma GCC unroll 6
    for (int y = 0; y < M.kColumns; ++y)
      column[y] = hn::LoadU(Floats{}, from[y * M.kColumns + x] + c);
    multiply<M>(column, product + x, M.kColumns);
  }
}

/// to = M from M', for each channel: the columns first, and then the rows.
template <auto M>
HWY_INLINE void transform(const Tile<M.kColumns>& from, const Tile<M.kRows>& to, int channels) {
  for (int c = 0; c < channels; c += kWidth) {
    Vector left_product[M.kRows * M.kColumns];
    multiply_columns<M>(from, c, left_product);
    for (int y = 0; y < M.kRows; ++y) {
      Vector line[6];
      multiply<M>(left_product + y * M.kColumns, line, 1);
#pragma GCC unroll 6
      for (int x = 0; x < M.kRows; ++x) hn::StoreU(line[x], Floats{}, to[y * M.kRows + x] + c);
    }
  }
}

// The bias and ReLU commute with the pool, so they come after it, on fewer values.
template <int PoolHeight, int PoolWidth>
HWY_INLINE void restore_and_finish(const Tile<6>& from, const Tile<4>& to, int channels,
                                   Finish finish) {
  constexpr auto kRestore = winograd::kOutput.transposed();
  for (int c = 0; c < channels; c += kWidth) {
    Vector left_product[4 * 6];
    multiply_columns<kRestore>(from, c, left_product);
    const Vector bias = hn::LoadU(Floats{}, finish.bias + c);
    for (int y = 0; y < 4 / PoolHeight; ++y) {
      Vector line[4];
      multiply<kRestore>(left_product + y * PoolHeight * 6, line, 1);
      if constexpr (PoolHeight == 2) {
        Vector below[4];
        multiply<kRestore>(left_product + (2 * y + 1) * 6, below, 1);
#pragma GCC unroll 4
        for (int x = 0; x < 4; ++x) line[x] = hn::Max(line[x], below[x]);
      }
#pragma GCC unroll 4
      for (int x = 0; x < 4 / PoolWidth; ++x) {
        const Vector pooled =
            PoolWidth == 2 ? hn::Max(line[PoolWidth * x], line[PoolWidth * (x + 1) - 1]) : line[x];
        hn::StoreU(hn::Max(hn::Set(Floats{}, finish.floor), pooled + bias), Floats{},
                   to[y * 4 + x] + c);
      }
    }
  }
}

void finished(const Tile<6>& from, const Tile<4>& to, int channels, const Finish& finish) {
  if (finish.pool_width == 2) {
    restore_and_finish<2, 2>(from, to, channels, finish);
  } else if (finish.pool_height == 2) {
    restore_and_finish<2, 1>(from, to, channels, finish);
  } else {
    restore_and_finish<1, 1>(from, to, channels, finish);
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
HWY_EXPORT(finished);

void transform_input(const Tile<6>& pixels, const Tile<6>& transformed, int channels) {
  HWY_DYNAMIC_DISPATCH(by_b_transposed)(pixels, transformed, channels);
}

void transform_kernel(const Tile<3>& kernel, const Tile<6>& transformed, int channels) {
  HWY_DYNAMIC_DISPATCH(by_g)(kernel, transformed, channels);
}

void restore_output(const Tile<6>& transformed, const Tile<4>& pixels, int channels) {
  HWY_DYNAMIC_DISPATCH(by_a_transposed)(transformed, pixels, channels);
}

void finish_output(const Tile<6>& transformed, const Tile<4>& pixels, int channels,
                   const Finish& finish) {
  HWY_DYNAMIC_DISPATCH(finished)(transformed, pixels, channels, finish);
}

void transform_output_gradient(const Tile<4>& pixels, const Tile<6>& transformed, int channels) {
  HWY_DYNAMIC_DISPATCH(by_a)(pixels, transformed, channels);
}

void restore_kernel_gradient(const Tile<6>& transformed, const Tile<3>& kernel, int channels) {
  HWY_DYNAMIC_DISPATCH(by_g_transposed)(transformed, kernel, channels);
}

}  // namespace crnn::model::kernels
#endif
