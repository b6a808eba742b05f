#include "model/kernels/matmul.h"

#include "model/kernels/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/matmul.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::model::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, kPanel>;
constexpr std::int64_t kWidth = hn::MaxLanes(Floats{});

/// Keeps `Rows` rows of `Vectors` vectors of the result in registers.
template <int Rows, int Vectors>
HWY_INLINE void multiply_block(const Product& p, std::int64_t row, std::int64_t column) {
  const Floats floats;
  float* result = p.result + row * p.result_stride + column;
  const float* left = p.left + row * p.left_row_stride;
  const float* right = p.right.data + column / kPanel * p.right.panel_stride + column % kPanel;
  const std::int64_t next_vector = kWidth == kPanel ? p.right.panel_stride : kWidth;

  hn::Vec<Floats> sums[Rows * Vectors];
#pragma GCC unroll 12
  for (int i = 0; i < Rows * Vectors; ++i) {
    const float* from = result + i / Vectors * p.result_stride + i % Vectors * kWidth;
    sums[i] = p.add ? hn::LoadU(floats, from) : hn::Zero(floats);
  }
#pragma GCC unroll 2
  for (std::int64_t k = p.depth; k > 0; --k) {
#pragma GCC unroll 12
    for (int i = 0; i < Rows * Vectors; ++i) {
      sums[i] = hn::MulAdd(hn::Set(floats, left[i / Vectors * p.left_row_stride]),
                           hn::LoadU(floats, right + i % Vectors * next_vector), sums[i]);
    }
    left += p.left_column_stride;
    right += p.right.row_stride;
  }
#pragma GCC unroll 12
  for (int i = 0; i < Rows * Vectors; ++i) {
    hn::StoreU(sums[i], floats, result + i / Vectors * p.result_stride + i % Vectors * kWidth);
  }
}

template <int Rows, int Vectors>
HWY_INLINE void multiply_rows(const Product& p, std::int64_t row, std::int64_t column) {
  for (; row + Rows <= p.rows; row += Rows) multiply_block<Rows, Vectors>(p, row, column);
  if constexpr (Rows > 1) multiply_rows<Rows - 1, Vectors>(p, row, column);
}

// By value, so that the compiler knows that no store changes it.
void multiply_all(Product p) {
  std::int64_t column = 0;
  for (; column + 2 * kWidth <= p.columns; column += 2 * kWidth) {
    multiply_rows<kRowsAtOnce, 2>(p, 0, column);
  }
  if (kWidth == kPanel && column < p.columns) multiply_rows<kRowsAtOnce, 1>(p, 0, column);
}

}  // namespace
}  // namespace crnn::model::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::model::kernels {

HWY_EXPORT(multiply_all);

void multiply(const Product& product) {
  HWY_DYNAMIC_DISPATCH(multiply_all)(product);
}

}  // namespace crnn::model::kernels
#endif
