#include "model/kernels/winograd.h"

#include <algorithm>
#include <vector>

#include "model/kernels/matmul.h"
#include "model/kernels/winograd_transforms.h"

namespace crnn::model::kernels {
namespace {

using std::int64_t;

constexpr int kPlanes = 36;

template <int Side>
Tile<Side> strided_tile(float* first, int64_t stride) {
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
        values_(kPlanes * stride_) {}

  int64_t row_stride() const { return row_stride_; }
  float* operator[](int64_t plane) const { return values_.data() + plane * stride_; }
  Tile<6> row(int64_t index) const {
    return strided_tile<6>(values_.data() + index * row_stride_, stride_);
  }

 private:
  int64_t row_stride_;
  int64_t stride_;
  Buffer values_;
};

/// A feature map, cut into tiles of 4x4.
class Tiles {
 public:
  explicit Tiles(FeatureMap map)
      : map_(map), down_(divide_up(map.height, 4)), across_(divide_up(map.width, 4)) {}

  int64_t count() const { return map_.lines * down_ * across_; }

  /// A tile, or with a side of 6 its border too. Pixels beyond the image are `outside`.
  template <int Side>
  Tile<Side> at(int64_t index, float* outside) const {
    const int border = (Side - 4) / 2;
    return square<Side>(map_, line_of(index), row_of(index) * 4 - border,
                        column_of(index) * 4 - border, outside);
  }

  /// Where a tile's pixels start in a map that `finish` has pooled.
  Tile<4> pooled_at(int64_t index, FeatureMap pooled, const Finish& finish, float* outside) const {
    return square<4>(pooled, line_of(index), row_of(index) * 4 / finish.pool_height,
                     column_of(index) * 4 / finish.pool_width, outside);
  }

 private:
  template <int Side>
  static Tile<Side> square(FeatureMap map, int64_t line, int64_t top, int64_t left,
                           float* outside) {
    Tile<Side> tile;
    for (int64_t y = top, i = 0; y < top + Side; ++y) {
      for (int64_t x = left; x < left + Side; ++x) {
        const bool inside = y >= 0 && y < map.height && x >= 0 && x < map.width;
        tile[i++] = inside ? map.pixel(line, y, x) : outside;
      }
    }
    return tile;
  }

  int64_t line_of(int64_t index) const { return index / (across_ * down_); }
  int64_t row_of(int64_t index) const { return index / across_ % down_; }
  int64_t column_of(int64_t index) const { return index % across_; }

  FeatureMap map_;
  int64_t down_;
  int64_t across_;
};

}  // namespace

WinogradKernel::WinogradKernel(const float* taps, int64_t inputs, int64_t outputs, bool flipped,
                               Threads threads)
    : plane_stride_(inputs * outputs + kPanel), planes_(kPlanes * plane_stride_) {
  threads.run(outputs / kPanel, [&](int64_t panel) {
    for (int64_t row = 0; row < inputs; ++row) {
      // A Tile serves for reading and for writing; this one is only read.
      float* first = const_cast<float*>(taps) + row * 9 * outputs + panel * kPanel;
      Tile<3> tile = strided_tile<3>(first, outputs);
      if (flipped) std::ranges::reverse(tile);
      float* to = planes_.data() + (panel * inputs + row) * kPanel;
      transform_kernel(tile, strided_tile<6>(to, plane_stride_), kPanel);
    }
  });
}

// Each thread takes runs of tiles through all three stages, so that they stay in its cache.
void WinogradKernel::convolve(FeatureMap x, FeatureMap y, Threads threads,
                              const Finish* finish) const {
  const int64_t inputs = x.channels;
  const int64_t outputs = y.channels;
  const Tiles from(x);
  const Tiles to(y);
  // The weights are loaded again for every run, so large weights get longer runs.
  const int64_t longest = kRowsAtOnce * (inputs * outputs > 64 * 64 ? 8 : 4);
  const int64_t runs = divide_up(from.count(), longest * threads.available()) * threads.available();
  const int64_t length = divide_up(from.count(), runs * kRowsAtOnce) * kRowsAtOnce;
  threads.run(divide_up(from.count(), length), [&](int64_t run) {
    const int64_t first = run * length;
    const int64_t rows = std::min(length, from.count() - first);
    const Planes in(length, inputs);
    const Planes out(length, outputs);
    std::vector<float> outside(std::max(inputs, outputs));
    for (int64_t i = 0; i < rows; ++i) {
      transform_input(from.at<6>(first + i, outside.data()), in.row(i), inputs);
    }
    for (int i = 0; i < kPlanes; ++i) {
      multiply({.rows = rows,
                .columns = outputs,
                .depth = inputs,
                .left = in[i],
                .left_row_stride = in.row_stride(),
                .right = Panels::packed(planes_.data() + i * plane_stride_, inputs),
                .result = out[i],
                .result_stride = out.row_stride()});
    }
    for (int64_t i = 0; i < rows; ++i) {
      if (finish != nullptr) {
        finish_output(out.row(i), from.pooled_at(first + i, y, *finish, outside.data()), outputs,
                      *finish);
      } else {
        restore_output(out.row(i), to.at<4>(first + i, outside.data()), outputs);
      }
    }
  });
}

// Every tile contributes to every weight, so here all threads work on the same run of tiles, and
// each takes whole planes.
void winograd_kernel_gradient(FeatureMap x, FeatureMap y_gradient, float* gradient,
                              Threads threads) {
  constexpr int64_t kLongestRun = 128;
  constexpr int64_t kRowsInTask = 8;
  const int64_t inputs = x.channels;
  const int64_t outputs = y_gradient.channels;
  const Tiles from(x);
  const Tiles to(y_gradient);
  const int64_t length = divide_up(from.count(), divide_up(from.count(), kLongestRun));
  const Planes in(length, inputs);
  const Planes out(length, outputs);
  const Planes sums(outputs, inputs);
  std::vector<float> zeros(std::max(inputs, outputs));
  for (int64_t first = 0; first < from.count(); first += length) {
    const int64_t rows = std::min(length, from.count() - first);
    threads.run(divide_up(rows, kRowsInTask), [&](int64_t task) {
      for (int64_t i = task * kRowsInTask; i < std::min(rows, (task + 1) * kRowsInTask); ++i) {
        transform_input(from.at<6>(first + i, zeros.data()), in.row(i), inputs);
        transform_output_gradient(to.at<4>(first + i, zeros.data()), out.row(i), outputs);
      }
    });
    threads.run(kPlanes, [&](int64_t i) {
      multiply({.rows = outputs,
                .columns = inputs,
                .depth = rows,
                .left = out[i],
                .left_row_stride = 1,
                .left_column_stride = out.row_stride(),
                .right = Panels::by_rows(in[i], in.row_stride()),
                .result = sums[i],
                .result_stride = sums.row_stride(),
                .add = first > 0});
    });
  }
  threads.run(outputs / kRowsInTask, [&](int64_t task) {
    for (int64_t i = task * kRowsInTask; i < (task + 1) * kRowsInTask; ++i) {
      restore_kernel_gradient(sums.row(i), strided_tile<3>(gradient + i * 9 * inputs, inputs),
                              inputs);
    }
  });
}

}  // namespace crnn::model::kernels
