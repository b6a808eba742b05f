#include "model/kernels/first_layer.h"

#include "model/kernels/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/first_layer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace crnn::model::kernels::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using std::int64_t;
using Floats = hn::CappedTag<float, kFirstLayerLanes>;
using Vector = hn::Vec<Floats>;
constexpr int kWidth = hn::MaxLanes(Floats{});

/// The 4x4 pixels under one window of the pool.
struct Patch {
  const float* pixels;
  int64_t stride;

  HWY_INLINE Vector pixel(int corner, int tap) const {
    return hn::Set(Floats{}, pixels[(corner / 2 + tap / 3) * stride + corner % 2 + tap % 3]);
  }

  /// Convolves at the window's four corners, and gives the largest.
  HWY_INLINE Vector convolve(const float* taps, int64_t outputs, Vector (&corners)[4]) const {
    for (Vector& corner : corners) corner = hn::Zero(Floats{});
#pragma GCC unroll 9
    for (int tap = 0; tap < kFirstLayerTaps; ++tap) {
      const Vector weights = hn::LoadU(Floats{}, taps + tap * outputs);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) corners[i] = hn::MulAdd(weights, pixel(i, tap), corners[i]);
    }
    return hn::Max(hn::Max(corners[3], corners[2]), hn::Max(corners[1], corners[0]));
  }
};

void forward_row(FeatureMap padded, const float* taps, FeatureMap pooled, int64_t row) {
  const int64_t line = row / pooled.height;
  const int64_t y = row % pooled.height;
  for (int64_t x = 0; x < pooled.width; ++x) {
    const Patch patch{padded.pixel(line, 2 * y, 2 * x), padded.width};
    for (int64_t c = 0; c < pooled.channels; c += kWidth) {
      Vector corners[4];
      hn::StoreU(patch.convolve(taps + c, pooled.channels, corners), Floats{},
                 pooled.pixel(line, y, x) + c);
    }
  }
}

// Finding the largest corner again is quicker than storing it.
void backward_row(FeatureMap padded, const float* taps, FeatureMap gradient, int64_t row,
                  float* term) {
  const int64_t line = row / gradient.height;
  const int64_t y = row % gradient.height;
  for (int64_t c = 0; c < gradient.channels; c += kWidth) {
    Vector sums[kFirstLayerTaps];
    for (Vector& sum : sums) sum = hn::Zero(Floats{});
    for (int64_t x = 0; x < gradient.width; ++x) {
      const Patch patch{padded.pixel(line, 2 * y, 2 * x), padded.width};
      Vector corners[4];
      const Vector largest = patch.convolve(taps + c, gradient.channels, corners);
      // Where corners tie, the first takes all of the gradient.
      Vector remaining = hn::LoadU(Floats{}, gradient.pixel(line, y, x) + c);
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) {
        const Vector corner_gradient = hn::IfThenElseZero(hn::Eq(corners[i], largest), remaining);
        remaining = hn::Sub(remaining, corner_gradient);
#pragma GCC unroll 9
        for (int tap = 0; tap < kFirstLayerTaps; ++tap) {
          sums[tap] = hn::MulAdd(corner_gradient, patch.pixel(i, tap), sums[tap]);
        }
      }
    }
    for (int tap = 0; tap < kFirstLayerTaps; ++tap) {
      hn::StoreU(sums[tap], Floats{}, term + tap * gradient.channels + c);
    }
  }
}

}  // namespace
}  // namespace crnn::model::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::model::kernels {

HWY_EXPORT(forward_row);
HWY_EXPORT(backward_row);

void convolve_and_pool(FeatureMap padded, const float* taps, FeatureMap pooled, Threads threads) {
  threads.run(pooled.lines * pooled.height, [&](std::int64_t row) {
    HWY_DYNAMIC_DISPATCH(forward_row)(padded, taps, pooled, row);
  });
}

void first_layer_gradient(FeatureMap padded, const float* taps, FeatureMap pooled_gradient,
                          float* terms, Threads threads) {
  threads.run(pooled_gradient.lines * pooled_gradient.height, [&](std::int64_t row) {
    float* term = terms + row * kFirstLayerTaps * pooled_gradient.channels;
    HWY_DYNAMIC_DISPATCH(backward_row)(padded, taps, pooled_gradient, row, term);
  });
}

}  // namespace crnn::model::kernels
#endif
