#pragma once

#include <span>
#include <variant>

#include "model/backends/cpu/backend.h"
#include "model/kernels/packed_matrix.h"
#include "model/kernels/winograd.h"

namespace crnn::model::cpu {

/// The feature map of one line, as it passes between layers. Its values start uninitialised.
struct Activations {
  Activations(Extent size, std::int64_t channels)
      : buffer(channels * size.height * size.width),
        map{buffer.data(), 1, size.height, size.width, channels} {}

  Extent size() const { return {static_cast<int>(map.height), static_cast<int>(map.width)}; }
  std::span<float> values() const { return {map.data, static_cast<std::size_t>(map.size())}; }

  kernels::Buffer buffer;
  kernels::FeatureMap map;
};

/// A ConvLayer with its batch norm folded in, and its weights in the layout that its kernel reads.
/// Its output channels are padded with zeros to a multiple of `kernels::kPanel`.
class Convolution {
 public:
  /// `channels` is the number of input channels, padding included. A layer whose input is the image
  /// itself stays in fp32, even with `int8`.
  Convolution(const ConvLayer& layer, const Weights& weights, std::int64_t channels,
              kernels::Threads threads, const Int8& int8);

  Activations apply(const Activations& x) const;

 private:
  using FirstLayerTaps = std::vector<float>;

  // Each overload also applies `finish()`: the bias, the ReLU and any fused max-pool.
  Activations convolve(const Activations& x, const FirstLayerTaps& taps) const;
  Activations convolve(const Activations& x, const kernels::WinogradKernel& kernel) const;
  Activations convolve(const Activations& x, const kernels::PackedMatrix& matrix) const;
  Activations convolve(const Activations& x, const kernels::Int8Matrix& matrix) const;

  kernels::Finish finish() const;
  Activations output_for(const Activations& x) const;

  Window window_;
  Window fused_pool_;  ///< The max-pool that the kernel itself applies, or 1x1 for none.
  std::optional<Window> pool_;
  bool relu_;
  kernels::Threads threads_;
  std::vector<float> bias_;
  std::variant<FirstLayerTaps, kernels::WinogradKernel, kernels::PackedMatrix, kernels::Int8Matrix>
      kernel_;
};

}  // namespace crnn::model::cpu
