#include "model/network/cpu/winograd.h"

#include <algorithm>

#include <ATen/ops/empty.h>
#include <ATen/ops/empty_strided.h>
#include <torch/csrc/autograd/custom_function.h>

#include "model/network/cpu/product.h"
#include "model/network/cpu/tasks.h"
#include "model/network/cpu/winograd_transforms.h"

namespace crnn::winograd {
namespace {

using cpu::kPanel;
using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr int kPlanes = 36;

int64_t divide_up(int64_t count, int64_t divisor) {
  return (count + divisor - 1) / divisor;
}

template <int Side>
Tile<Side> spaced(float* first, int64_t stride) {
  Tile<Side> tile;
  for (int i = 0; i < Side * Side; ++i) tile[i] = first + i * stride;
  return tile;
}

/// 36 matrices, one for each element of a transformed tile.
class Planes {
 public:
  /// Rows and planes are an odd number of cache lines apart, or they would compete for a few sets.
  Planes(int64_t rows, int64_t columns)
      : row_stride_((columns / kPanel | 1) * kPanel),
        stride_((rows * row_stride_ / kPanel | 1) * kPanel),
        values_(at::empty({kPlanes * stride_})),
        data_(values_.data_ptr<float>()) {}

  int64_t row_stride() const { return row_stride_; }
  float* operator[](int64_t plane) const { return data_ + plane * stride_; }
  Tile<6> row(int64_t index) const { return spaced<6>(data_ + index * row_stride_, stride_); }

 private:
  int64_t row_stride_;
  int64_t stride_;
  at::Tensor values_;
  float* data_;
};

/// Channels-last images, cut into tiles of 4x4.
class Tiles {
 public:
  explicit Tiles(const at::Tensor& images)
      : pixels_(images.data_ptr<float>()),
        channels_(images.size(1)),
        height_(images.size(2)),
        width_(images.size(3)),
        count_(images.size(0) * down() * across()) {}

  int64_t count() const { return count_; }

  /// A tile, or with a side of 6 its border too. Pixels beyond the image are `outside`.
  template <int Side>
  Tile<Side> at(int64_t index, float* outside) const {
    const int64_t top = index / across() % down() * 4 - (Side - 4) / 2;
    const int64_t left = index % across() * 4 - (Side - 4) / 2;
    float* image = pixels_ + index / (across() * down()) * height_ * width_ * channels_;
    Tile<Side> tile;
    for (int64_t y = top, i = 0; y < top + Side; ++y) {
      for (int64_t x = left; x < left + Side; ++x) {
        const bool inside = y >= 0 && y < height_ && x >= 0 && x < width_;
        tile[i++] = inside ? image + (y * width_ + x) * channels_ : outside;
      }
    }
    return tile;
  }

 private:
  int64_t down() const { return (height_ + 3) / 4; }
  int64_t across() const { return (width_ + 3) / 4; }

  float* pixels_;
  int64_t channels_;
  int64_t height_;
  int64_t width_;
  int64_t count_;
};

/// From taps [rows, 3, 3, columns] to [36, columns / kPanel, rows, kPanel]. Turned by half a
/// circle, a kernel gives the gradient for its input.
at::Tensor kernel_planes(const at::Tensor& taps, bool turned) {
  const int64_t rows = taps.size(0);
  const int64_t columns = taps.size(3);
  at::Tensor planes = at::empty_strided({kPlanes, columns / kPanel, rows, kPanel},
                                        {rows * columns + kPanel, rows * kPanel, kPanel, 1});
  float* const from = taps.data_ptr<float>();
  float* const to = planes.data_ptr<float>();
  cpu::run_tasks(columns / kPanel, [&](int64_t panel) {
    for (int64_t row = 0; row < rows; ++row) {
      Tile<3> tile = spaced<3>(from + row * 9 * columns + panel * kPanel, columns);
      if (turned) std::ranges::reverse(tile);
      transform_kernel(tile, spaced<6>(to + (panel * rows + row) * kPanel, planes.stride(0)),
                       kPanel);
    }
  });
  return planes;
}

/// Each thread takes runs of tiles through all three stages, so that they stay in its cache.
at::Tensor apply_planes(const at::Tensor& x, const at::Tensor& weights) {
  const int64_t inputs = x.size(1);
  const int64_t outputs = weights.size(1) * kPanel;
  at::Tensor y = at::empty({x.size(0), outputs, x.size(2), x.size(3)}, at::kFloat,
                           at::MemoryFormat::ChannelsLast);
  const Tiles from(x);
  const Tiles to(y);
  // Large weights are fetched again for every run, so theirs are longer.
  const int64_t longest = cpu::kRowsAtOnce * (inputs * outputs > 64 * 64 ? 8 : 4);
  const int64_t threads = cpu::task_threads();
  const int64_t runs = divide_up(from.count(), longest * threads) * threads;
  const int64_t length = divide_up(from.count(), runs * cpu::kRowsAtOnce) * cpu::kRowsAtOnce;
  cpu::run_tasks(divide_up(from.count(), length), [&](int64_t run) {
    const int64_t first = run * length;
    const int64_t rows = std::min(length, from.count() - first);
    const Planes in(length, inputs);
    const Planes out(length, outputs);
    std::vector<float> outside(std::max(inputs, outputs));
    for (int64_t i = 0; i < rows; ++i)
      transform_input(from.at<6>(first + i, outside.data()), in.row(i), inputs);
    for (int i = 0; i < kPlanes; ++i) {
      const float* plane = weights.const_data_ptr<float>() + i * weights.stride(0);
      cpu::multiply({.rows = rows,
                     .columns = outputs,
                     .depth = inputs,
                     .left = in[i],
                     .left_row_stride = in.row_stride(),
                     .right = cpu::Panels::packed(plane, inputs),
                     .result = out[i],
                     .result_stride = out.row_stride()});
    }
    for (int64_t i = 0; i < rows; ++i)
      restore_output(out.row(i), to.at<4>(first + i, outside.data()), outputs);
  });
  return y;
}

/// Every tile adds to every weight, so here the threads share a run, and each takes whole planes.
at::Tensor kernel_gradient(const at::Tensor& x, const at::Tensor& y_gradient) {
  constexpr int64_t kLongestRun = 128;
  constexpr int64_t kRowsInTask = 8;
  const int64_t inputs = x.size(1);
  const int64_t outputs = y_gradient.size(1);
  const Tiles from(x);
  const Tiles to(y_gradient);
  const int64_t length = divide_up(from.count(), divide_up(from.count(), kLongestRun));
  const Planes in(length, inputs);
  const Planes out(length, outputs);
  const Planes sums(outputs, inputs);
  std::vector<float> zeros(std::max(inputs, outputs));
  for (int64_t first = 0; first < from.count(); first += length) {
    const int64_t rows = std::min(length, from.count() - first);
    cpu::run_tasks(divide_up(rows, kRowsInTask), [&](int64_t task) {
      for (int64_t i = task * kRowsInTask; i < std::min(rows, (task + 1) * kRowsInTask); ++i) {
        transform_input(from.at<6>(first + i, zeros.data()), in.row(i), inputs);
        transform_output_gradient(to.at<4>(first + i, zeros.data()), out.row(i), outputs);
      }
    });
    cpu::run_tasks(kPlanes, [&](int64_t i) {
      cpu::multiply({.rows = outputs,
                     .columns = inputs,
                     .depth = rows,
                     .left = out[i],
                     .left_row_stride = 1,
                     .left_column_stride = out.row_stride(),
                     .right = cpu::Panels::by_rows(in[i], in.row_stride()),
                     .result = sums[i],
                     .result_stride = sums.row_stride(),
                     .add = first > 0});
    });
  }
  at::Tensor gradient =
      at::empty({outputs, inputs, 3, 3}, at::kFloat, at::MemoryFormat::ChannelsLast);
  cpu::run_tasks(outputs / kRowsInTask, [&](int64_t task) {
    for (int64_t i = task * kRowsInTask; i < (task + 1) * kRowsInTask; ++i) {
      float* taps = gradient.data_ptr<float>() + i * 9 * inputs;
      restore_kernel_gradient(sums.row(i), spaced<3>(taps, inputs), inputs);
    }
  });
  return gradient;
}

at::Tensor channels_last(const at::Tensor& tensor) {
  return tensor.contiguous(at::MemoryFormat::ChannelsLast);
}

struct Convolution : torch::autograd::Function<Convolution> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x,
                            const at::Tensor& kernel) {
    context->save_for_backward({x, kernel});
    return apply_planes(x, prepare(kernel));
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor gradient = channels_last(gradients[0]);
    const at::Tensor taps = saved[1].permute({0, 2, 3, 1}).contiguous();
    return {apply_planes(gradient, kernel_planes(taps, /*turned=*/true)),
            kernel_gradient(saved[0], gradient)};
  }
};

}  // namespace

bool suits(const at::Tensor& x, const ConvUnit& unit) {
  return x.is_cpu() && x.scalar_type() == at::kFloat && unit.window == kSame3x3 &&
         unit.inputs % kPanel == 0 && unit.outputs % kPanel == 0;
}

at::Tensor convolve(const at::Tensor& x, const at::Tensor& kernel) {
  return Convolution::apply(channels_last(x), kernel);
}

at::Tensor prepare(const at::Tensor& kernel) {
  return kernel_planes(kernel.permute({1, 2, 3, 0}).contiguous(), /*turned=*/false);
}

at::Tensor convolve_prepared(const at::Tensor& x, const at::Tensor& prepared) {
  return apply_planes(channels_last(x), prepared);
}

}  // namespace crnn::winograd
