#include "model/backends/cpu/convolution.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "model/kernels/activations.h"
#include "model/kernels/first_layer.h"

namespace crnn::model::cpu {
namespace {

using std::int64_t;

/// For the output pixel (y, x), calls `visit(tap, pixel)` for each tap (position in the window)
/// that falls inside the image.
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
      for_each_tap(input.map, window, y, x, [&](int64_t, const float* pixel) {
        kernels::maximum(largest, largest.data(), pixel);
      });
    }
  }
  return pooled;
}

/// Quantizes a feature map to bytes [height, width, channels], with `padding` around the edges.
std::vector<std::uint8_t> quantized(const kernels::FeatureMap& map, Extent padding,
                                    kernels::Quantization quantization) {
  const int64_t stride = (map.width + 2 * padding.width) * map.channels;
  std::vector<std::uint8_t> bytes((map.height + 2 * padding.height) * stride,
                                  static_cast<std::uint8_t>(quantization.zero));
  for (int64_t y = 0; y < map.height; ++y) {
    kernels::quantize({map.pixel(0, y, 0), map.pixel(0, y + 1, 0)}, quantization,
                      &bytes[(y + padding.height) * stride + padding.width * map.channels]);
  }
  return bytes;
}

}  // namespace

Convolution::Convolution(const ConvLayer& layer, const Weights& weights, int64_t channels,
                         kernels::Threads threads, const Int8& int8)
    : window_(layer.window),
      pool_(layer.pool),
      relu_(layer.relu),
      threads_(threads),
      bias_(weights.at((layer.norm.empty() ? layer.name : layer.norm) + ".bias").values) {
  const int64_t outputs = kernels::padded(layer.outputs);
  const int64_t taps = window_.kernel.height * window_.kernel.width;
  bias_.resize(outputs);

  const std::vector<float>& kernel = weights.at(layer.name + ".weight").values;
  const int64_t depth = taps * channels;
  std::vector<float> folded(outputs * depth);  // [outputs, taps, channels]
  for (int64_t output = 0; output < layer.outputs; ++output) {
    double scale = 1;
    if (!layer.norm.empty()) {
      const auto norm = [&](const char* kind) {
        return weights.at(layer.norm + kind).values[output];
      };
      scale = norm(".weight") / std::sqrt(norm(".running_var") + kBatchNormEpsilon);
      bias_[output] -= norm(".running_mean") * scale;
    }
    const float* from = &kernel[output * layer.inputs * taps];
    for (int64_t input = 0; input < layer.inputs; ++input) {
      for (int64_t tap = 0; tap < taps; ++tap)
        folded[output * depth + tap * channels + input] = *from++ * scale;
    }
  }
  const auto by_input = [&] {
    std::vector<float> turned;  // [channels, taps, outputs]
    turned.reserve(folded.size());
    for (int64_t i = 0; i < depth; ++i) {
      const float* first = &folded[i % taps * channels + i / taps];
      for (int64_t output = 0; output < outputs; ++output) turned.push_back(first[output * depth]);
    }
    return turned;
  };

  const bool sees_image = channels % kernels::kPanel != 0;
  if (window_ == kSame3x3 && channels == 1 && pool_ == kHalveBoth) {
    kernel_ = by_input();
  } else if (int8 && !sees_image) {
    kernel_ = kernels::Int8Matrix(folded, depth, *int8);
  } else if (window_ == kSame3x3 && !sees_image) {
    kernel_ = kernels::WinogradKernel(by_input().data(), channels, outputs, /*flipped=*/false,
                                      kernels::Threads());
  } else {
    kernel_ = kernels::PackedMatrix(
        depth, outputs, [&](int64_t row, int64_t output) { return folded[output * depth + row]; });
    return;
  }
  if (pool_ == kHalveBoth || pool_ == kHalveHeight)
    fused_pool_ = *std::exchange(pool_, std::nullopt);
}

Activations Convolution::apply(const Activations& x) const {
  Activations y =
      std::visit([&](const auto& kernel) { return this->convolve(x, kernel); }, kernel_);
  return pool_ ? max_pool(y, *pool_) : std::move(y);
}

kernels::Finish Convolution::finish() const {
  return {bias_.data(), relu_ ? 0 : -INFINITY, fused_pool_.kernel.height, fused_pool_.kernel.width};
}

Activations Convolution::output_for(const Activations& x) const {
  return {fused_pool_.apply(window_.apply(x.size())), std::ssize(bias_)};
}

Activations Convolution::convolve(const Activations& x, const FirstLayerTaps& taps) const {
  const Activations padded({x.size().height + 2, x.size().width + 2}, 1);
  std::ranges::fill(padded.values(), 0.0F);
  for (int64_t y = 0; y < x.map.height; ++y) {
    std::copy_n(x.map.pixel(0, y, 0), x.map.width, padded.map.pixel(0, y + 1, 1));
  }
  Activations pooled = output_for(x);
  kernels::convolve_and_pool(padded.map, taps.data(), pooled.map, threads_);
  kernels::add_and_activate(pooled.values(), bias_, relu_);
  return pooled;
}

Activations Convolution::convolve(const Activations& x,
                                  const kernels::WinogradKernel& kernel) const {
  Activations y = output_for(x);
  const kernels::Finish last_steps = finish();
  kernel.convolve(x.map, y.map, threads_, &last_steps);
  return y;
}

// Convolves by im2col and a matrix product, a few output pixels at a time.
Activations Convolution::convolve(const Activations& x, const kernels::PackedMatrix& matrix) const {
  constexpr int64_t kPixelsInTask = 8 * kernels::kRowsAtOnce;
  Activations y = output_for(x);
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
    kernels::add_and_activate({result, result + count * y.map.channels}, bias_, relu_);
  });
  return y;
}

// Each row of the window is contiguous in the padded input, so no im2col copy is needed. The
// quantization scale comes from this line alone, so the result does not depend on the batch.
Activations Convolution::convolve(const Activations& x, const kernels::Int8Matrix& matrix) const {
  constexpr int64_t kPixelsInTask = 16 * kernels::kRowsAtOnce;
  const kernels::Quantization quantization = matrix.quantization_for(x.values());
  const std::vector<std::uint8_t> bytes = quantized(x.map, window_.padding, quantization);
  const int64_t inputs = x.map.channels;
  const int64_t outputs = matrix.columns();
  const int64_t stride = (x.map.width + 2 * window_.padding.width) * inputs;
  const auto multiply = [&](int64_t row, int64_t first, int64_t count, float* result) {
    matrix.multiply(
        {.rows = count,
         .segments = window_.kernel.height,
         .segment_length = window_.kernel.width * inputs,
         .left =
             &bytes[row * window_.stride.height * stride + first * window_.stride.width * inputs],
         .left_row_stride = window_.stride.width * inputs,
         .left_segment_stride = stride,
         .quantization = &quantization,
         .addend = bias_.data(),
         .floor = finish().floor,
         .result = result,
         .result_stride = outputs});
  };

  Activations y = output_for(x);
  const Extent pool = fused_pool_.kernel;
  const int64_t step = kPixelsInTask / pool.width;
  const int64_t tasks_in_row = kernels::divide_up(y.map.width, step);
  threads_.run(y.map.height * tasks_in_row, [&](int64_t task) {
    const int64_t row = task / tasks_in_row;
    const int64_t first = task % tasks_in_row * step;
    const int64_t count = std::min(step, y.map.width - first);
    const std::span<float> result(y.map.pixel(0, row, first), count * outputs);
    if (pool.height == 1) return multiply(row, first, count, result.data());
    const Activations two_rows({2, kPixelsInTask}, outputs);
    for (const int i : {0, 1}) {
      multiply(2 * row + i, first * pool.width, count * pool.width, two_rows.map.pixel(0, i, 0));
    }
    const float* bottom = two_rows.map.pixel(0, 1, 0);
    if (pool.width == 1) return kernels::maximum(result, two_rows.map.data, bottom);
    kernels::pool_two_rows(result, two_rows.map.data, bottom, outputs);
  });
  return y;
}

}  // namespace crnn::model::cpu
