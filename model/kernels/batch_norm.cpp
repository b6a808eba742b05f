#include "model/kernels/batch_norm.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "model/kernels/highway_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/kernels/batch_norm.cpp"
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

HWY_INLINE Vector load(const float* from) {
  return hn::LoadU(Floats{}, from);
}

HWY_INLINE void add(Vector value, float* to) {
  hn::StoreU(load(to) + value, Floats{}, to);
}

// Each function takes the values from `first` to `end`, which are whole pixels. `gain` is the scale
// over the standard deviation.

/// Adds x and its squares to `sums`, after subtracting the first pixel. The shift keeps the
/// variance accurate when the mean is much larger than the spread.
void sum_moments(FeatureMap x, int64_t first, int64_t end, float* sums) {
  for (int64_t pixel = first; pixel < end; pixel += x.channels) {
    for (int64_t c = 0; c < x.channels; c += kWidth) {
      const Vector value = load(x.data + pixel + c) - load(x.data + c);
      add(value, sums + c);
      add(value * value, sums + x.channels + c);
    }
  }
}

/// Returns `passed`, or zero where the ReLU's input `y` is at most 0. A NaN in `y` passes.
HWY_INLINE Vector through_relu(Vector passed, Vector y, bool relu) {
  return relu ? hn::IfThenZeroElse(hn::Le(y, hn::Zero(Floats{})), passed) : passed;
}

void normalize(FeatureMap x, int64_t first, int64_t end, BatchNorm norm, const float* gain,
               float* y) {
  for (int64_t pixel = first; pixel < end; pixel += x.channels) {
    for (int64_t c = 0; c < x.channels; c += kWidth) {
      const Vector centred = load(x.data + pixel + c) - load(norm.mean + c);
      const Vector result = hn::MulAdd(centred, load(gain + c), load(norm.bias + c));
      hn::StoreU(through_relu(result, result, norm.relu), Floats{}, y + pixel + c);
    }
  }
}

/// Adds the gradient that passes the ReLU, and that times the centred x, to `sums`.
void sum_gradients(FeatureMap x, int64_t first, int64_t end, BatchNorm norm, const float* gain,
                   const float* y_gradient, float* sums) {
  for (int64_t pixel = first; pixel < end; pixel += x.channels) {
    for (int64_t c = 0; c < x.channels; c += kWidth) {
      const Vector centred = load(x.data + pixel + c) - load(norm.mean + c);
      const Vector y = hn::MulAdd(centred, load(gain + c), load(norm.bias + c));
      const Vector gradient = through_relu(load(y_gradient + pixel + c), y, norm.relu);
      add(gradient, sums + c);
      add(gradient * centred, sums + x.channels + c);
    }
  }
}

/// `fit` holds the intercepts and then the slopes of the gradient's regression on the centred x.
/// That part of the gradient would only change the batch's mean and variance, so it is subtracted.
void propagate(FeatureMap x, int64_t first, int64_t end, BatchNorm norm, const float* gain,
               const float* fit, const float* y_gradient, float* x_gradient) {
  for (int64_t pixel = first; pixel < end; pixel += x.channels) {
    for (int64_t c = 0; c < x.channels; c += kWidth) {
      const Vector centred = load(x.data + pixel + c) - load(norm.mean + c);
      const Vector y = hn::MulAdd(centred, load(gain + c), load(norm.bias + c));
      const Vector gradient = through_relu(load(y_gradient + pixel + c), y, norm.relu);
      const Vector explained = hn::MulAdd(centred, load(fit + x.channels + c), load(fit + c));
      hn::StoreU((gradient - explained) * load(gain + c), Floats{}, x_gradient + pixel + c);
    }
  }
}

}  // namespace
}  // namespace crnn::model::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crnn::model::kernels {

HWY_EXPORT(sum_moments);
HWY_EXPORT(normalize);
HWY_EXPORT(sum_gradients);
HWY_EXPORT(propagate);

namespace {

using std::int64_t;

/// The number of values in a chunk. A chunk is whole pixels, and small enough to sum accurately in
/// fp32.
int64_t chunk_size(FeatureMap x) {
  return divide_up(4096, x.channels) * x.channels;
}

void for_each_chunk(FeatureMap x, Threads threads, const auto& work) {
  // Long runs of chunks, so that the processor fetches ahead.
  const int64_t size = chunk_size(x);
  const int64_t run = size * divide_up(x.size(), size * 4 * threads.available());
  threads.run(divide_up(x.size(), run), [&](int64_t task) {
    const int64_t end = std::min(x.size(), (task + 1) * run);
    for (int64_t first = task * run; first < end; first += size) {
      work(first, std::min(end, first + size));
    }
  });
}

/// Two means over the pixels for each channel, from `sum(first, end, sums)` of each chunk.
std::vector<double> channel_means(FeatureMap x, Threads threads, const auto& sum) {
  const int64_t count = 2 * x.channels;
  const int64_t chunks = divide_up(x.size(), chunk_size(x));
  std::vector<float> sums(chunks * count);
  for_each_chunk(x, threads, [&](int64_t first, int64_t end) {
    sum(first, end, sums.data() + first / chunk_size(x) * count);
  });
  std::vector<double> means(count);
  for (int64_t chunk = 0; chunk < chunks; ++chunk) {
    for (int64_t i = 0; i < count; ++i) means[i] += sums[chunk * count + i];
  }
  for (double& mean : means) mean /= static_cast<double>(x.pixels());
  return means;
}

std::vector<float> gains(const BatchNorm& norm, int64_t channels) {
  std::vector<float> gain(channels);
  for (int64_t c = 0; c < channels; ++c) {
    gain[c] = static_cast<float>(norm.scale[c] / std::sqrt(norm.variance[c] + norm.epsilon));
  }
  return gain;
}

}  // namespace

void batch_norm_forward(FeatureMap x, const BatchNorm& norm, float* y, Threads threads) {
  const std::vector<double> moments =
      channel_means(x, threads, [&](int64_t first, int64_t end, float* sums) {
        HWY_DYNAMIC_DISPATCH(sum_moments)(x, first, end, sums);
      });
  for (int64_t c = 0; c < x.channels; ++c) {
    norm.mean[c] = static_cast<float>(x.data[c] + moments[c]);
    norm.variance[c] =
        static_cast<float>(std::max(moments[x.channels + c] - moments[c] * moments[c], 0.0));
  }
  const std::vector<float> gain = gains(norm, x.channels);
  for_each_chunk(x, threads, [&](int64_t first, int64_t end) {
    HWY_DYNAMIC_DISPATCH(normalize)(x, first, end, norm, gain.data(), y);
  });
}

void batch_norm_backward(FeatureMap x, const BatchNorm& norm, const float* y_gradient,
                         BatchNormGradients gradients, Threads threads) {
  const std::vector<float> gain = gains(norm, x.channels);
  const std::vector<double> means =
      channel_means(x, threads, [&](int64_t first, int64_t end, float* sums) {
        HWY_DYNAMIC_DISPATCH(sum_gradients)(x, first, end, norm, gain.data(), y_gradient, sums);
      });
  const auto pixels = static_cast<double>(x.pixels());
  std::vector<float> fit(2 * x.channels);
  for (int64_t c = 0; c < x.channels; ++c) {
    const double variance = norm.variance[c] + norm.epsilon;
    const double covariance = means[x.channels + c];
    gradients.bias[c] = static_cast<float>(pixels * means[c]);
    gradients.scale[c] = static_cast<float>(pixels * covariance / std::sqrt(variance));
    fit[c] = static_cast<float>(means[c]);
    fit[x.channels + c] = static_cast<float>(covariance / variance);
  }
  for_each_chunk(x, threads, [&](int64_t first, int64_t end) {
    HWY_DYNAMIC_DISPATCH(propagate)
    (x, first, end, norm, gain.data(), fit.data(), y_gradient, gradients.x);
  });
}

}  // namespace crnn::model::kernels
#endif
