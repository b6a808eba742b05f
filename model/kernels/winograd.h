#pragma once

#include "model/kernels/buffer.h"
#include "model/kernels/threads.h"

// The 3x3 convolution with stride 1 and padding 1, by Winograd's F(4x4, 3x3). A direct fp32
// convolution already runs at the processor's peak, and this one does a quarter of the
// multiplications. Numbers of channels are multiples of kPanel.

namespace crnn::model::kernels {

/// A kernel in Winograd's domain, where it has four times its size.
class WinogradKernel {
 public:
  /// `taps` are [inputs, 3, 3, outputs]. `flipped` rotates them by 180 degrees, which gives the
  /// gradient for a convolution's input.
  WinogradKernel(const float* taps, std::int64_t inputs, std::int64_t outputs, bool flipped,
                 Threads threads);

  /// `y` has the lines, height and width of `x`, unless `finish` pools them.
  void convolve(FeatureMap x, FeatureMap y, Threads threads, const Finish* finish = nullptr) const;

 private:
  std::int64_t plane_stride_;
  Buffer planes_;  ///< [36, outputs / kPanel, inputs, kPanel]
};

/// Writes the gradient for the kernel, [outputs, 3, 3, inputs].
void winograd_kernel_gradient(FeatureMap x, FeatureMap y_gradient, float* gradient,
                              Threads threads);

}  // namespace crnn::model::kernels
