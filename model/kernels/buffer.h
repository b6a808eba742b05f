#pragma once

#include <cstdint>
#include <memory>
#include <new>

namespace crnn::model::kernels {

/// Uninitialised floats that start on a cache line.
class Buffer {
 public:
  explicit Buffer(std::int64_t count = 0)
      : values_(static_cast<float*>(::operator new(count * sizeof(float), kAlignment))) {}

  float* data() const { return values_.get(); }

 private:
  static constexpr std::align_val_t kAlignment{64};
  struct Free {
    void operator()(float* values) const { ::operator delete(values, kAlignment); }
  };

  std::unique_ptr<float, Free> values_;
};

/// Dense values [lines, height, width, channels] in the caller's memory.
struct FeatureMap {
  float* data;
  std::int64_t lines;
  std::int64_t height;
  std::int64_t width;
  std::int64_t channels;

  std::int64_t pixels() const { return lines * height * width; }
  std::int64_t size() const { return pixels() * channels; }
  float* pixel(std::int64_t line, std::int64_t y, std::int64_t x) const {
    return data + ((line * height + y) * width + x) * channels;
  }
};

/// The bias, ReLU and max-pool that are fused into the end of a convolution at inference.
struct Finish {
  const float* bias;
  float floor;      ///< 0 for ReLU, or minus infinity.
  int pool_height;  ///< A max-pool of 1x1, 2x1 or 2x2.
  int pool_width;
};

constexpr std::int64_t divide_up(std::int64_t count, std::int64_t divisor) {
  return (count + divisor - 1) / divisor;
}

}  // namespace crnn::model::kernels
