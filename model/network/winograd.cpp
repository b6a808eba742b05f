#include "model/network/winograd.h"

#include <algorithm>

#include <ATen/Parallel.h>
#include <ATen/ops/addmm.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_strided.h>
#include <torch/csrc/autograd/custom_function.h>

#include "model/network/winograd_transforms.h"

namespace crnn::winograd {
namespace {

using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr int kPlanes = 36;

void for_each(int64_t count, const auto& work) {
  at::parallel_for(0, count, 1, [&](int64_t first, int64_t end) {
    for (int64_t i = first; i < end; ++i) work(i);
  });
}

/// [36, rows, channels]. The planes are staggered, or all 36 would compete for one set of the
/// cache.
at::Tensor make_planes(int64_t rows, int64_t channels) {
  return at::empty_strided({kPlanes, rows, channels},
                           {(rows * channels / 16 | 1) * 16 + 32, channels, 1}, at::kFloat);
}

Tile<6> row_of(const at::Tensor& planes, int64_t row) {
  float* first = planes.data_ptr<float>() + row * planes.stride(1);
  const int64_t stride = planes.stride(0);
  Tile<6> tile;
  for (int i = 0; i < kPlanes; ++i) tile[i] = first + i * stride;
  return tile;
}

/// Of a channels-last kernel [outputs, inputs, 3, 3].
Tile<3> taps_of(const at::Tensor& kernel, int64_t output) {
  Tile<3> tile;
  for (int i = 0; i < 9; ++i)
    tile[i] = kernel.data_ptr<float>() + (output * 9 + i) * kernel.size(1);
  return tile;
}

/// result = kept * result + a b, plane by plane.
void multiply_planes(const at::Tensor& result, const at::Tensor& a, const at::Tensor& b,
                     double kept) {
  for_each(kPlanes, [&](int64_t i) { result[i].addmm_(a[i], b[i], kept); });
}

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

/// Calls `work(first tile, planes for inputs, planes for outputs)` for even runs of tiles that are
/// short enough to stay in the last cache.
void in_runs(int64_t tiles, int64_t inputs, int64_t outputs, const auto& work) {
  constexpr int64_t kShortest = 64;  // Or the matrix products would be too thin to be quick.
  constexpr int64_t kValuesForEachThread = 8192;
  const int64_t longest =
      std::max(kShortest, kValuesForEachThread * at::get_num_threads() / (inputs + outputs));
  const int64_t runs = (tiles + longest - 1) / longest;
  const int64_t length = (tiles + runs - 1) / runs;
  const at::Tensor in = make_planes(length, inputs);
  const at::Tensor out = make_planes(length, outputs);
  for (int64_t first = 0; first < tiles; first += length) {
    const int64_t rows = std::min(length, tiles - first);
    work(first, in.narrow(1, 0, rows), out.narrow(1, 0, rows));
  }
}

template <int Side>
void fill_planes(const at::Tensor& planes, const Tiles& tiles, int64_t first,
                 void (*transform)(const Tile<Side>&, const Tile<6>&, int)) {
  std::vector<float> zeros(planes.size(2));
  for_each(planes.size(1), [&](int64_t row) {
    transform(tiles.at<Side>(first + row, zeros.data()), row_of(planes, row), planes.size(2));
  });
}

/// [36, outputs, inputs]. Turned by half a circle, a kernel gives the gradient for its input.
at::Tensor kernel_planes(const at::Tensor& kernel, bool turned) {
  at::Tensor planes = make_planes(kernel.size(0), kernel.size(1));
  for_each(kernel.size(0), [&](int64_t output) {
    Tile<3> taps = taps_of(kernel, output);
    if (turned) std::ranges::reverse(taps);
    transform_kernel(taps, row_of(planes, output), kernel.size(1));
  });
  return planes;
}

/// `weights` is [36, channels of x, channels of the result].
at::Tensor apply_planes(const at::Tensor& x, const at::Tensor& weights) {
  const int64_t outputs = weights.size(2);
  at::Tensor y = at::empty({x.size(0), outputs, x.size(2), x.size(3)}, at::kFloat,
                           at::MemoryFormat::ChannelsLast);
  const Tiles from(x);
  const Tiles to(y);
  in_runs(from.count(), x.size(1), outputs,
          [&](int64_t first, const at::Tensor& in, const at::Tensor& out) {
            fill_planes<6>(in, from, first, transform_input);
            multiply_planes(out, in, weights, 0);
            at::parallel_for(0, out.size(1), 1, [&](int64_t row, int64_t end) {
              std::vector<float> discarded(outputs);
              for (; row < end; ++row)
                restore_output(row_of(out, row), to.at<4>(first + row, discarded.data()), outputs);
            });
          });
  return y;
}

at::Tensor kernel_gradient(const at::Tensor& x, const at::Tensor& y_gradient) {
  const int64_t inputs = x.size(1);
  const int64_t outputs = y_gradient.size(1);
  const at::Tensor planes = make_planes(outputs, inputs);
  const Tiles from(x);
  const Tiles to(y_gradient);
  in_runs(from.count(), inputs, outputs,
          [&](int64_t first, const at::Tensor& in, const at::Tensor& out) {
            fill_planes<6>(in, from, first, transform_input);
            fill_planes<4>(out, to, first, transform_output_gradient);
            multiply_planes(planes, out.mT(), in, first == 0 ? 0 : 1);
          });
  at::Tensor gradient =
      at::empty({outputs, inputs, 3, 3}, at::kFloat, at::MemoryFormat::ChannelsLast);
  for_each(outputs, [&](int64_t output) {
    restore_kernel_gradient(row_of(planes, output), taps_of(gradient, output), inputs);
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
    return apply_planes(x, kernel_planes(kernel, /*turned=*/false).mT());
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor gradient = channels_last(gradients[0]);
    return {apply_planes(gradient, kernel_planes(saved[1], /*turned=*/true)),
            kernel_gradient(saved[0], gradient)};
  }
};

}  // namespace

bool suits(const at::Tensor& x, const at::Tensor& kernel, const Window& window) {
  // With fewer channels the transforms cost more than the multiplications that they save.
  constexpr int kMinInputs = 32;
  const auto is = [](Extent extent, int side) {
    return extent.height == side && extent.width == side;
  };
  return x.is_cpu() && x.scalar_type() == at::kFloat && is(window.kernel, 3) &&
         is(window.stride, 1) && is(window.padding, 1) && x.size(1) >= kMinInputs &&
         x.size(1) % kLanes == 0 && kernel.size(0) % kLanes == 0;
}

at::Tensor convolve(const at::Tensor& x, const at::Tensor& kernel) {
  return Convolution::apply(channels_last(x), channels_last(kernel));
}

}  // namespace crnn::winograd
