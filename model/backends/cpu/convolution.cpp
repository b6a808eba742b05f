#include "model/backends/cpu/convolution.h"

#include <algorithm>
#include <cmath>

#include "model/kernels/activations.h"
#include "model/kernels/first_layer.h"

namespace crnn::model::cpu {
namespace {

using std::int64_t;

/// Calls `visit(tap, pixel)` for each tap of the window that meets the image, for output (y, x).
void for_each_tap(const kernels::FeatureMap& map, const Window& window, int64_t y, int64_t x,
                  const auto& visit) {
  const int64_t top = y * window.stride.height - window.padding.height;
  const int64_t left = x * window.stride.width - window.padding.width;
  const int64_t bottom = std::min(top + window.kernel.height, map.height);
  const int64_t right = std::min(left + window.kernel.width, map.width);
  for (int64_t row = std::max<int64_t>(top, 0); row < bottom; ++row) {
    for (int64_t column = std::max<int64_t>(left, 0); column < right; ++column) {
      visit((row - top) * window.kernel.width + column - left, map.pixel(0, row, column));
    }
  }
}

Activations max_pool(const Activations& input, const Window& window) {
  Activations pooled(window.apply(input.size()), input.map.channels);
  for (int64_t y = 0; y < pooled.map.height; ++y) {
    for (int64_t x = 0; x < pooled.map.width; ++x) {
      const std::span<float> largest(pooled.map.pixel(0, y, x), pooled.map.channels);
      std::ranges::fill(largest, -INFINITY);
      for_each_tap(input.map, window, y, x,
                   [&](int64_t, const float* pixel) { kernels::maximum(largest, pixel); });
    }
  }
  return pooled;
}

}  // namespace

Convolution::Convolution(const ConvLayer& layer, const Weights& weights, int64_t channels,
                         kernels::Threads threads)
    : window_(layer.window),
      pool_(layer.pool),
      relu_(layer.relu),
      threads_(threads),
      bias_(weights.at((layer.norm.empty() ? layer.name : layer.norm) + ".bias").values) {
  const int64_t outputs = kernels::padded(layer.outputs);
  const int64_t taps = window_.kernel.height * window_.kernel.width;
  bias_.resize(outputs);

  const std::vector<float>& kernel = weights.at(layer.name + ".weight").values;
  std::vector<float> folded(channels * taps * outputs);  // [channels, taps, outputs]
  for (int64_t output = 0; output < layer.outputs; ++output) {
    double scale = 1;
    if (!layer.norm.empty()) {
      const auto norm = [&](const char* kind) {
        return weights.at(layer.norm + kind).values[output];
      };
      scale = norm(".weight") / std::sqrt(norm(".running_var") + kBatchNormEpsilon);
      bias_[output] -= norm(".running_mean") * scale;
    }
    const int64_t fan_in = layer.inputs * taps;
    for (int64_t i = 0; i < fan_in; ++i) {
      folded[i * outputs + output] = kernel[output * fan_in + i] * scale;
    }
  }

  if (window_ == kSame3x3 && channels == 1 && pool_ == kHalveBoth) {
    kernel_ = std::move(folded);
    pool_.reset();
  } else if (window_ == kSame3x3 && channels % kernels::kPanel == 0) {
    kernel_ = kernels::WinogradKernel(folded.data(), channels, outputs, /*flipped=*/false, threads);
  } else {
    kernel_ = kernels::PackedMatrix(taps * channels, outputs, [&](int64_t row, int64_t output) {
      return folded[(row % channels * taps + row / channels) * outputs + output];
    });
  }
}

Activations Convolution::apply(const Activations& x) const {
  Activations y =
      std::visit([&](const auto& kernel) { return this->convolve(x, kernel); }, kernel_);
  // The bias and ReLU commute with the pool, so they come after it, on fewer values.
  if (pool_) y = max_pool(y, *pool_);
  kernels::add_and_activate(y.values(), bias_, relu_);
  return y;
}

Activations Convolution::convolve(const Activations& x, const FirstLayerTaps& taps) const {
  const Activations padded({x.size().height + 2, x.size().width + 2}, 1);
  std::ranges::fill(padded.values(), 0.0F);
  for (int64_t y = 0; y < x.map.height; ++y) {
    std::copy_n(x.map.pixel(0, y, 0), x.map.width, padded.map.pixel(0, y + 1, 1));
  }
  Activations pooled(kHalveBoth.apply(x.size()), std::ssize(bias_));
  kernels::convolve_and_pool(padded.map, taps.data(), pooled.map, threads_);
  return pooled;
}

Activations Convolution::convolve(const Activations& x,
                                  const kernels::WinogradKernel& kernel) const {
  Activations y(x.size(), std::ssize(bias_));
  kernel.convolve(x.map, y.map, threads_);
  return y;
}

// im2col, a few pixels at a time.
Activations Convolution::convolve(const Activations& x, const kernels::PackedMatrix& matrix) const {
  constexpr int64_t kPixelsInTask = 8 * kernels::kRowsAtOnce;
  Activations y(window_.apply(x.size()), matrix.columns());
  const int64_t pixels = y.map.height * y.map.width;
  threads_.run(kernels::divide_up(pixels, kPixelsInTask), [&](int64_t task) {
    const int64_t first = task * kPixelsInTask;
    const int64_t count = std::min(kPixelsInTask, pixels - first);
    std::vector<float> patches(count * matrix.rows());  // [count, taps, channels]
    for (int64_t i = 0; i < count; ++i) {
      float* patch = &patches[i * matrix.rows()];
      for_each_tap(x.map, window_, (first + i) / y.map.width, (first + i) % y.map.width,
                   [&](int64_t tap, const float* pixel) {
                     std::copy_n(pixel, x.map.channels, patch + tap * x.map.channels);
                   });
    }
    float* result = y.map.data + first * y.map.channels;
    std::fill_n(result, count * y.map.channels, 0.0F);
    matrix.add_product(patches.data(), matrix.rows(), count, result, y.map.channels);
  });
  return y;
}

}  // namespace crnn::model::cpu
