#include "model/network/convolutions.h"

#include <algorithm>

#include <ATen/ops/arange.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include "model/network/cpu/first_layer.h"
#include "model/network/cpu/tasks.h"
#include "model/network/cpu/winograd.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace {

constexpr const char* kPrepared = ".prepared";
constexpr double kNormMomentum = 0.1;

bool is_reading_on_cpu(const at::Tensor& x) {
  return x.is_cpu() && !c10::GradMode::is_enabled();
}

/// A batch part-way through the convolutions.
struct Activations {
  at::Tensor values;  ///< [lines, channels, height, width]
  std::vector<int> widths;

  void pass_through(const Window& window) {
    for (int& width : widths) width = window.apply({1, width}).width;
  }

  /// Zeroes what lies past each line, which is what the next layer's padding would be for it alone.
  void mask() {
    const std::int64_t full = values.size(3);
    if (std::ranges::count(widths, full) == std::ssize(widths)) return;
    if (is_reading_on_cpu(values)) {
      for (std::int64_t i = 0; i < std::ssize(widths); ++i) values[i].slice(2, widths[i]).zero_();
      return;
    }
    const at::Tensor inside = at::arange(full).lt(at::tensor(widths).view({-1, 1, 1, 1}));
    values = values.mul(inside.to(values.options()));
  }
};

std::array<std::int64_t, 2> pair(Extent extent) {
  return {extent.height, extent.width};
}

/// What each tap of a window without padding meets, row by row.
std::vector<at::Tensor> under_taps(const at::Tensor& x, const Window& window) {
  const auto [height, width] = window.kernel;
  std::vector<at::Tensor> views;
  for (int top = 0; top < height; ++top) {
    const at::Tensor rows = x.slice(2, top, x.size(2) - height + top + 1, window.stride.height);
    for (int left = 0; left < width; ++left)
      views.push_back(rows.slice(3, left, x.size(3) - width + left + 1, window.stride.width));
  }
  return views;
}

at::Tensor max_pool(const at::Tensor& x, const Window& window) {
  if (!is_reading_on_cpu(x) || window.padding != Extent{0, 0}) {
    return at::max_pool2d(x, pair(window.kernel), pair(window.stride), pair(window.padding));
  }
  // That would also write where each maximum lay, in 64 bits.
  const std::vector<at::Tensor> views = under_taps(x, window);
  at::Tensor largest = views[0].maximum(views[1]);
  for (const at::Tensor& view : std::span(views).subspan(2)) largest.clamp_min_(view);
  return largest;
}

/// A convolution without padding, as a matrix product, which needs no preparing for each shape.
at::Tensor convolve_by_product(const at::Tensor& x, const at::Tensor& kernel,
                               const Window& window) {
  std::vector<at::Tensor> views = under_taps(x, window);
  for (at::Tensor& view : views) view = in_memory_order(view);
  return at::linear(at::cat(views, 3), in_memory_order(kernel).flatten(1)).permute({0, 3, 1, 2});
}

class Convolutions {
 public:
  Convolutions(const Tensors& tensors, const ForwardOptions& options)
      : tensors_(tensors), options_(options) {}

  Activations run(const Block& block, const Activations& input) const {
    Activations x = input;
    for (const ConvUnit& unit : block.units) x = run(unit, x);
    if (block.residual) {
      x.values =
          x.values.add((block.shortcut ? run(*block.shortcut, input) : input).values).relu_();
    }
    return x;
  }

 private:
  Activations run(const ConvUnit& unit, Activations x) const {
    const bool fused = cpu::first_layer_suits(x.values, unit);
    x.values = fused ? cpu::convolve_and_pool(x.values, tensors_.at(unit.conv + ".weight"))
                     : convolve(unit, x.values.to(options_.precision));
    x.values = x.values.to(options_.precision);
    x.pass_through(unit.window);
    if (const auto bias = tensors_.find(unit.conv + ".bias"); bias != tensors_.end()) {
      x.values.add_(bias->second.to(options_.precision).view({-1, 1, 1}));
    }
    if (!unit.norm.empty())
      x.values = norm(unit.norm, tensors_.at(unit.norm + ".weight"), x.values);

    // ReLU commutes with max-pooling, so it comes after, on fewer values. A padded window reaches
    // past the line, and may meet a zero there; after ReLU that makes no difference either.
    if (unit.pool) {
      if (unit.pool->padding.width > 0) x.mask();
      if (!fused) x.values = max_pool(x.values, *unit.pool);
      x.pass_through(*unit.pool);
    }
    const std::string scaffold = scaffold_norm_name(unit);
    if (const auto scale = tensors_.find(scaffold + ".log_scale"); scale != tensors_.end()) {
      x.values = norm(scaffold, scale->second.exp(), x.values);
    }
    if (unit.relu) x.values.relu_();
    x.mask();
    return x;
  }

  at::Tensor convolve(const ConvUnit& unit, const at::Tensor& x) const {
    const at::Tensor kernel = tensors_.at(unit.conv + ".weight").to(options_.precision);
    if (winograd::suits(x, unit)) {
      const auto prepared = tensors_.find(unit.conv + kPrepared);
      return prepared == tensors_.end() ? winograd::convolve(x, kernel)
                                        : winograd::convolve_prepared(x, prepared->second);
    }
    if (x.is_cpu() && x.scalar_type() == at::kFloat && unit.window.padding == Extent{0, 0}) {
      return convolve_by_product(x, kernel, unit.window);
    }
    return at::conv2d(x, kernel, {}, pair(unit.window.stride), pair(unit.window.padding));
  }

  at::Tensor norm(const std::string& name, const at::Tensor& scale, const at::Tensor& x) const {
    // One value for each channel has no variance to learn from.
    const bool train = options_.train_norms && x.numel() > x.size(1);
    return at::batch_norm(x, scale, tensors_.at(name + ".bias"),
                          tensors_.at(name + ".running_mean"), tensors_.at(name + ".running_var"),
                          train, kNormMomentum, kBatchNormEpsilon, /*cudnn_enabled=*/true);
  }

  const Tensors& tensors_;
  ForwardOptions options_;
};

at::Tensor extract_together(const Architecture& architecture, const Convolutions& convolutions,
                            const at::Tensor& images, std::span<int> widths) {
  Activations x{images.clone(), {widths.begin(), widths.end()}};
  x.mask();
  for (const Block& block : feature_blocks(architecture)) x = convolutions.run(block, x);
  std::ranges::copy(x.widths, widths.begin());
  return x.values.to(at::kFloat).permute({3, 0, 2, 1}).mean(2);
}

}  // namespace

at::Tensor extract_features(const Architecture& architecture, const Tensors& tensors,
                            const at::Tensor& images, std::span<int> widths,
                            const ForwardOptions& options) {
  const Convolutions convolutions(tensors, options);
  if (!is_reading_on_cpu(images) || options.train_norms) {
    return extract_together(architecture, convolutions, images, widths);
  }
  // A line alone stays in its thread's cache. In 16 bits it keeps the batch's width, since oneDNN
  // prepares kernels for each shape.
  const Extent size{static_cast<int>(images.size(2)), static_cast<int>(images.size(3))};
  at::Tensor features =
      at::zeros({feature_extent(architecture, size).width, images.size(0), architecture.channels});
  cpu::run_tasks(images.size(0), [&](std::int64_t i) {
    const int width = options.precision == at::kFloat ? widths[i] : size.width;
    const at::Tensor line = images.narrow(0, i, 1).narrow(3, 0, width);
    const at::Tensor own = extract_together(architecture, convolutions, line, widths.subspan(i, 1));
    features.narrow(1, i, 1).narrow(0, 0, own.size(0)).copy_(own);
  });
  return features;
}

Tensors prepared_for_reading(const Architecture& architecture, Tensors tensors) {
  for (const Block& block : feature_blocks(architecture)) {
    for (const ConvUnit& unit : block.units) {
      const at::Tensor& kernel = tensors.at(unit.conv + ".weight");
      if (winograd::suits(kernel, unit)) tensors[unit.conv + kPrepared] = winograd::prepare(kernel);
    }
  }
  return tensors;
}

}  // namespace crnn
