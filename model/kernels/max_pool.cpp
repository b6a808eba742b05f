#include "model/kernels/max_pool.h"

#include <algorithm>

#include "model/kernels/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/max_pool.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::model::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::int64_t;
using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr int kWidth = hn::MaxLanes(Floats{});

/// Calls `visit(pooled_at, corners, largest)` for each vector of one pooled row. `corners` are the
/// offsets in x of the window's four pixels. A window that is one pixel wide lists each of its two
/// pixels twice.
HWY_INLINE void visit_row(FeatureMap x, int window_width, FeatureMap pooled, int64_t row,
                          const auto& visit) {
  const int64_t top = x.pixel(row / pooled.height, row % pooled.height * 2, 0) - x.data;
  const int64_t right = (window_width - 1) * x.channels;
  const int64_t down = x.width * x.channels;
  for (int64_t column = 0; column < pooled.width; ++column) {
    for (int64_t c = 0; c < x.channels; c += kWidth) {
      const int64_t at = top + column * window_width * x.channels + c;
      const int64_t corners[] = {at, at + right, at + down, at + down + right};
      Vector largest = hn::LoadU(Floats{}, x.data + at);
      for (int i = 1; i < 4; ++i) {
        const Vector value = hn::LoadU(Floats{}, x.data + corners[i]);
        largest = hn::IfThenElse(hn::Or(hn::Gt(value, largest), hn::IsNaN(value)), value, largest);
      }
      visit((row * pooled.width + column) * x.channels + c, corners, largest);
    }
  }
}

void forward_row(FeatureMap x, int window_width, FeatureMap pooled, int64_t row) {
  visit_row(x, window_width, pooled, row,
            [&](int64_t at, const int64_t* /*corners*/, Vector largest)
                HWY_ATTR { hn::StoreU(largest, Floats{}, pooled.data + at); });
}

void backward_row(FeatureMap x, int window_width, FeatureMap gradient, int64_t row,
                  float* x_gradient) {
  visit_row(x, window_width, gradient, row,
            [&](int64_t at, const int64_t* corners, Vector largest) HWY_ATTR {
              Vector remaining = hn::LoadU(Floats{}, gradient.data + at);
              for (int i = 0; i < 4; i += 2 / window_width) {
                const Vector value = hn::LoadU(Floats{}, x.data + corners[i]);
                const Vector corner_gradient =
                    hn::IfThenElseZero(hn::Eq(value, largest), remaining);
                remaining = remaining - corner_gradient;
                hn::StoreU(corner_gradient, Floats{}, x_gradient + corners[i]);
              }
            });
}

}  // namespace
}  // namespace crnn::model::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::model::kernels {

HWY_EXPORT(forward_row);
HWY_EXPORT(backward_row);

void max_pool_forward(FeatureMap x, int window_width, FeatureMap pooled, Threads threads) {
  threads.run(pooled.lines * pooled.height, [&](std::int64_t row) {
    HWY_DYNAMIC_DISPATCH(forward_row)(x, window_width, pooled, row);
  });
}

void max_pool_backward(FeatureMap x, int window_width, FeatureMap pooled_gradient,
                       float* x_gradient, Threads threads) {
  // An odd last row or column is in no window.
  if (x.height % 2 != 0 || x.width % window_width != 0) std::fill_n(x_gradient, x.size(), 0.0F);
  threads.run(pooled_gradient.lines * pooled_gradient.height, [&](std::int64_t row) {
    HWY_DYNAMIC_DISPATCH(backward_row)(x, window_width, pooled_gradient, row, x_gradient);
  });
}

}  // namespace crnn::model::kernels
#endif
