#include "model/backends/torch/convolutions.h"

#include <algorithm>

#include <ATen/ops/arange.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/upsample_nearest2d.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include "model/backends/torch/cpu_kernels.h"

namespace crnn::model {
namespace {

constexpr double kNormMomentum = 0.1;

bool is_reading_on_cpu(const at::Tensor& x) {
  return x.is_cpu() && !c10::GradMode::is_enabled();
}

/// A batch part-way through the convolutions.
struct Activations {
  at::Tensor values;        ///< [lines, channels, height, width]
  std::vector<int> widths;  ///< Empty if every line fills the batch.

  void pass_through(const Window& window) {
    for (int& width : widths) width = window.apply({1, width}).width;
  }

  /// Zeroes the columns past each line's width. The next layer then sees the same zero padding as
  /// it would if the line were alone in its batch.
  void mask() {
    const std::int64_t full = values.size(3);
    if (std::ranges::count(widths, full) == std::ssize(widths)) return;
    if (is_reading_on_cpu(values)) {
      for (std::int64_t i = 0; i < std::ssize(widths); ++i) values[i].slice(2, widths[i]).zero_();
      return;
    }
    const at::Tensor inside = at::arange(full).lt(at::tensor(widths).view({-1, 1, 1, 1}));
    values = values.mul(upload(inside, values.device()));
  }
};

std::array<std::int64_t, 2> pair(Extent extent) {
  return {extent.height, extent.width};
}

/// One strided view of x for each position in an unpadded window, in row-major order. A view holds
/// the input that its position covers at every output pixel.
std::vector<at::Tensor> tap_views(const at::Tensor& x, const Window& window) {
  const auto [height, width] = window.kernel;
  std::vector<at::Tensor> views;
  for (int top = 0; top < height; ++top) {
    const at::Tensor rows = x.slice(2, top, x.size(2) - height + top + 1, window.stride.height);
    for (int left = 0; left < width; ++left) {
      views.push_back(rows.slice(3, left, x.size(3) - width + left + 1, window.stride.width));
    }
  }
  return views;
}

at::Tensor max_pool(const at::Tensor& x, const Window& window) {
  if (cpu_max_pool_applies(x, window)) return cpu_max_pool(x, window);
  if (!is_reading_on_cpu(x) || window.padding != Extent{0, 0}) {
    return at::max_pool2d(x, pair(window.kernel), pair(window.stride), pair(window.padding));
  }
  // LibTorch's max-pool would also write a 64-bit index for each maximum, which inference does not
  // need.
  const std::vector<at::Tensor> views = tap_views(x, window);
  at::Tensor largest = views[0].maximum(views[1]);
  for (const at::Tensor& view : std::span(views).subspan(2)) largest.clamp_min_(view);
  return largest;
}

/// Computes an unpadded convolution as a matrix product, which avoids oneDNN's setup cost for each
/// new shape.
at::Tensor convolve_by_product(const at::Tensor& x, const at::Tensor& kernel,
                               const Window& window) {
  std::vector<at::Tensor> views = tap_views(x, window);
  for (at::Tensor& view : views) view = in_memory_order(view);
  return model::linear(at::cat(views, 3), in_memory_order(kernel).flatten(1)).permute({0, 3, 1, 2});
}

at::Tensor convolve(const ConvLayer& layer, const at::Tensor& x, const at::Tensor& kernel) {
  if (cpu_winograd_applies(x, layer)) return cpu_winograd(x, kernel);
  if (x.is_cpu() && x.scalar_type() == at::kFloat && layer.window.padding == Extent{0, 0}) {
    return convolve_by_product(x, kernel, layer.window);
  }
  return at::conv2d(x, kernel, {}, pair(layer.window.stride), pair(layer.window.padding));
}

class Convolutions {
 public:
  Convolutions(const Network& network, const Tensors& tensors, const ForwardOptions& options)
      : network_(network), tensors_(tensors), options_(options) {}

  at::Tensor run(const at::Tensor& images, std::span<int> widths) const {
    // The images are cloned because `mask` may write in place.
    Activations x{widths.empty() ? images : images.clone(), {widths.begin(), widths.end()}};
    x.mask();
    x = network_.features.run(std::move(x), *this);
    std::ranges::copy(x.widths, widths.begin());
    const at::Tensor values = x.values.to(at::kFloat);
    return network_.output == Output::map ? values.permute({0, 2, 3, 1})
                                          : values.permute({3, 0, 2, 1}).mean(2);
  }

  Activations operator()(const Sum& layer, Activations x, const Activations& skip) const {
    x.values = x.values.add(skip.values);
    if (layer.relu) x.values.relu_();
    return x;
  }

  Activations operator()(const Upsample& layer, Activations x) const {
    const auto [down, across] = layer.factor;
    x.values =
        at::upsample_nearest2d(x.values, {x.values.size(2) * down, x.values.size(3) * across});
    for (int& width : x.widths) width *= across;
    return x;
  }

  Activations operator()(const ConvLayer& layer, Activations x) const {
    const at::ScalarType type = options_.precision;
    const at::Tensor& kernel = tensors_.at(layer.name + ".weight");
    const bool fused = cpu_first_layer_applies(x.values, layer);
    x.values = fused ? cpu_first_layer(x.values, kernel).to(type)
                     : convolve(layer, x.values.to(type), kernel.to(type));
    x.pass_through(layer.window);
    if (!layer.norm.empty()) {
      x.values = norm(layer.norm, tensors_.at(layer.norm + ".weight"), x.values, layer.relu);
    } else if (layer.training_norm.empty()) {
      x.values.add_(tensors_.at(layer.name + ".bias").to(type).view({-1, 1, 1}));
    }

    // ReLU commutes with max-pooling, so unless the batch norm has applied it, it runs after the
    // pool, on fewer values. A padded pooling window may reach a masked zero past the line's end,
    // but after ReLU that does not change the result.
    if (layer.pool) {
      if (layer.pool->padding.width > 0) x.mask();
      if (!fused) x.values = max_pool(x.values, *layer.pool);
      x.pass_through(*layer.pool);
    }
    if (const std::string& name = layer.training_norm; !name.empty()) {
      x.values = norm(name, tensors_.at(name + ".log_scale").exp(), x.values, layer.relu);
    } else if (layer.norm.empty() && layer.relu) {
      x.values.relu_();
    }
    x.mask();
    return x;
  }

 private:
  at::Tensor norm(const std::string& name, const at::Tensor& scale, const at::Tensor& x,
                  bool relu) const {
    const NormTensors own{scale, tensors_.at(name + ".bias"), tensors_.at(name + ".running_mean"),
                          tensors_.at(name + ".running_var")};
    // The batch's variance is undefined if each channel has only one value.
    const bool train = options_.train_norms && x.numel() > x.size(1);
    if (train && cpu_batch_norm_applies(x)) return cpu_batch_norm(x, own, kNormMomentum, relu);
    at::Tensor y = at::batch_norm(x, scale, own.bias, own.running_mean, own.running_variance, train,
                                  kNormMomentum, kBatchNormEpsilon, /*cudnn_enabled=*/true);
    return relu ? y.relu_() : y;
  }

  const Network& network_;
  const Tensors& tensors_;
  ForwardOptions options_;
};

}  // namespace

at::Tensor extract_features(const Network& network, const Tensors& tensors,
                            const at::Tensor& images, std::span<int> widths,
                            const ForwardOptions& options) {
  const Convolutions convolutions(network, tensors, options);
  if (widths.empty() || !is_reading_on_cpu(images)) return convolutions.run(images, widths);
  // Each thread takes one line at a time, so that the activations stay in its cache. The line keeps
  // the batch's padded width, because oneDNN sets up its kernels anew for each shape.
  std::vector<at::Tensor> lines(widths.size());
  torch_threads().run(images.size(0), [&](std::int64_t i) {
    const c10::NoGradGuard no_grad;
    lines[i] = convolutions.run(images.narrow(0, i, 1), widths.subspan(i, 1));
  });
  return at::cat(lines, network.output == Output::map ? 0 : 1);
}

}  // namespace crnn::model
