#include "model/network/cpu/first_layer.h"

#include <cstring>

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/custom_function.h>

#include "model/network/cpu/lanes.h"
#include "model/network/cpu/tasks.h"

namespace crnn::cpu {
namespace {

using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr int kTaps = 9;

/// One row of the result.
struct Row {
  const float* pixels;  ///< The first of the four padded rows that it comes from.
  int64_t stride;
  int64_t width;
  const float* taps;  ///< [kTaps, outputs]
  int64_t outputs;

  /// What `tap` meets at `corner` of the pool's window number `x`.
  [[gnu::always_inline]] float pixel(int64_t x, int corner, int tap) const {
    return pixels[(corner / 2 + tap / 3) * stride + 2 * x + corner % 2 + tap % 3];
  }

  [[gnu::always_inline]] void convolve(int64_t x, int64_t channel, Lanes (&corners)[4]) const {
#pragma GCC unroll 9
    for (int tap = 0; tap < kTaps; ++tap) {
      Lanes weights;
      std::memcpy(&weights, taps + tap * outputs + channel, sizeof(Lanes));
#pragma GCC unroll 4
      for (int corner = 0; corner < 4; ++corner) corners[corner] += weights * pixel(x, corner, tap);
    }
  }
};

[[gnu::always_inline]] inline void find_largest(const Lanes (&corners)[4], Lanes& largest) {
  const Lanes top = corners[1] > corners[0] ? corners[1] : corners[0];
  const Lanes bottom = corners[3] > corners[2] ? corners[3] : corners[2];
  largest = bottom > top ? bottom : top;
}

/// `result` is [width, outputs].
CRNN_ALSO_FOR_AVX2 void forward_row(Row row, float* result) {
  for (int64_t x = 0; x < row.width; ++x) {
    for (int64_t channel = 0; channel < row.outputs; channel += kLanes) {
      Lanes corners[4] = {};
      Lanes largest;
      row.convolve(x, channel, corners);
      find_largest(corners, largest);
      std::memcpy(result + x * row.outputs + channel, &largest, sizeof(Lanes));
    }
  }
}

/// `of_taps` is [kTaps, outputs]. Finding the largest corner again is quicker than storing it.
CRNN_ALSO_FOR_AVX2 void backward_row(Row row, const float* of_result, float* of_taps) {
  for (int64_t channel = 0; channel < row.outputs; channel += kLanes) {
    Lanes sums[kTaps] = {};
    for (int64_t x = 0; x < row.width; ++x) {
      Lanes corners[4] = {};
      Lanes largest;
      Lanes unspent;
      row.convolve(x, channel, corners);
      find_largest(corners, largest);
      std::memcpy(&unspent, of_result + x * row.outputs + channel, sizeof(Lanes));
#pragma GCC unroll 4
      for (int corner = 0; corner < 4; ++corner) {
        const Lanes share = corners[corner] == largest ? unspent : Lanes{};
        unspent -= share;
#pragma GCC unroll 9
        for (int tap = 0; tap < kTaps; ++tap) sums[tap] += share * row.pixel(x, corner, tap);
      }
    }
    for (int tap = 0; tap < kTaps; ++tap) {
      std::memcpy(of_taps + tap * row.outputs + channel, &sums[tap], sizeof(Lanes));
    }
  }
}

/// Calls `work(row, its number among all lines' rows)`.
void for_each_row(const at::Tensor& padded, const at::Tensor& taps, const auto& work) {
  const int64_t height = padded.size(2) / 2 - 1;
  run_tasks(padded.size(0) * height, [&](int64_t i) {
    const float* pixels = padded.const_data_ptr<float>() + i / height * padded.stride(0) +
                          i % height * 2 * padded.stride(2);
    work(Row{pixels, padded.stride(2), padded.size(3) / 2 - 1, taps.const_data_ptr<float>(),
             taps.size(1)},
         i);
  });
}

struct FirstLayer : torch::autograd::Function<FirstLayer> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& images,
                            const at::Tensor& kernel) {
    const at::Tensor padded = at::constant_pad_nd(images, {1, 1, 1, 1}).contiguous();
    const at::Tensor taps = kernel.flatten(1).t().contiguous();
    context->save_for_backward({padded, taps});
    at::Tensor result =
        at::empty({images.size(0), kernel.size(0), images.size(2) / 2, images.size(3) / 2},
                  at::kFloat, at::MemoryFormat::ChannelsLast);
    for_each_row(padded, taps, [&](const Row& row, int64_t i) {
      forward_row(row, result.data_ptr<float>() + i * row.width * row.outputs);
    });
    return result;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor of_result = gradients[0].contiguous(at::MemoryFormat::ChannelsLast);
    const int64_t outputs = of_result.size(1);
    const at::Tensor by_row = at::empty({of_result.size(0) * of_result.size(2), kTaps, outputs});
    for_each_row(saved[0], saved[1], [&](const Row& row, int64_t i) {
      backward_row(row, of_result.const_data_ptr<float>() + i * row.width * outputs,
                   by_row.data_ptr<float>() + i * kTaps * outputs);
    });
    return {at::Tensor(), by_row.sum(0).t().reshape({outputs, 1, 3, 3})};
  }
};

}  // namespace

bool first_layer_suits(const at::Tensor& images, const ConvUnit& unit) {
  return images.is_cpu() && images.scalar_type() == at::kFloat && !images.requires_grad() &&
         unit.inputs == 1 && unit.outputs % kLanes == 0 && unit.norm.empty() &&
         unit.window == kSame3x3 && unit.pool == kHalveBoth;
}

at::Tensor convolve_and_pool(const at::Tensor& images, const at::Tensor& kernel) {
  return FirstLayer::apply(images, kernel);
}

}  // namespace crnn::cpu
