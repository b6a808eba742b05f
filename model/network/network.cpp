#include "model/network/network.h"

#include <algorithm>

#include <ATen/Parallel.h>
#include <ATen/ops/arange.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros.h>
#include <c10/core/GradMode.h>

#include "model/network/scaffold.h"
#include "model/network/winograd.h"

namespace crnn {
namespace {

constexpr double kNormMomentum = 0.1;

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
    if (values.is_cpu() && !c10::GradMode::is_enabled()) {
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
    x.values = convolve(unit, x.values);
    x.pass_through(unit.window);
    if (!unit.norm.empty())
      x.values = norm(unit.norm, tensors_.at(unit.norm + ".weight"), x.values);

    // ReLU commutes with max-pooling, so it comes after, on fewer values. A padded window reaches
    // past the line, and may meet a zero there; after ReLU that makes no difference either.
    if (unit.pool) {
      if (unit.pool->padding.width > 0) x.mask();
      x.values = at::max_pool2d(x.values, pair(unit.pool->kernel), pair(unit.pool->stride),
                                pair(unit.pool->padding));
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
    const auto found = tensors_.find(unit.conv + ".bias");
    const at::Tensor bias =
        found == tensors_.end() ? at::Tensor() : found->second.to(options_.precision);
    if (!winograd::suits(x, kernel, unit.window)) {
      return at::conv2d(x, kernel, bias, pair(unit.window.stride), pair(unit.window.padding));
    }
    const at::Tensor y = winograd::convolve(x, kernel);
    return bias.defined() ? y.add_(bias.view({-1, 1, 1})) : y;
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

/// An LSTM over x [frames, lines, features], with the parameters of each of `directions`.
at::Tensor lstm(const Tensors& tensors, const std::string& name,
                std::initializer_list<const char*> directions, const at::Tensor& x) {
  std::vector<at::Tensor> parameters;
  for (const char* direction : directions) {
    for (const char* kind : {".weight_ih", ".weight_hh", ".bias_ih", ".bias_hh"}) {
      parameters.push_back(tensors.at(name + kind + direction));
    }
  }
  const at::Tensor start =
      at::zeros({std::ssize(directions), x.size(1), parameters[1].size(1)}, x.options());
  // cuDNN can only differentiate a call that was made in training mode.
  return std::get<0>(at::lstm(x, {start, start}, parameters, /*has_biases=*/true, /*num_layers=*/1,
                              /*dropout=*/0, /*train=*/c10::GradMode::is_enabled(),
                              /*bidirectional=*/directions.size() == 2, /*batch_first=*/false));
}

/// Reverses each line of x [frames, lines, features] within its own length.
at::Tensor reverse_lines(const at::Tensor& x, const std::vector<int>& frames) {
  const at::Tensor lengths = at::tensor(frames).to(at::kLong).view({1, -1, 1});
  const at::Tensor time = at::arange(x.size(0)).view({-1, 1, 1});
  const at::Tensor source = lengths.sub(time).sub(1).where(time.lt(lengths), time);
  return x.gather(0, source.to(x.device()).expand_as(x));
}

at::Tensor bidirectional_lstm(const Tensors& tensors, const std::string& name, const at::Tensor& x,
                              const std::vector<int>& frames) {
  if (std::ranges::count(frames, x.size(0)) == std::ssize(frames)) {
    return lstm(tensors, name, {"_l0", "_l0_reverse"}, x);
  }
  // A packed sequence would do the same, but oneDNN does not take one.
  const at::Tensor backwards = lstm(tensors, name, {"_l0_reverse"}, reverse_lines(x, frames));
  return at::cat({lstm(tensors, name, {"_l0"}, x), reverse_lines(backwards, frames)}, 2);
}

/// Gives fp32 [frames, lines, channels], and turns `widths` into frames.
at::Tensor extract_features(const Architecture& architecture, const Convolutions& convolutions,
                            const at::Tensor& images, std::span<int> widths) {
  Activations x{images.clone(), {widths.begin(), widths.end()}};
  x.mask();
  for (const Block& block : feature_blocks(architecture)) x = convolutions.run(block, x);
  std::ranges::copy(x.widths, widths.begin());
  return x.values.to(at::kFloat).permute({3, 0, 2, 1}).mean(2);
}

/// The LSTM wants many lines at once, and a CPU's convolutions so few that they stay in its cache.
std::int64_t lines_for_convolutions(const at::Tensor& images, const ForwardOptions& options) {
  if (!images.is_cpu() || options.train_norms || c10::GradMode::is_enabled()) return images.size(0);
  constexpr std::int64_t kPixelsForEachThread = 50'000;
  return std::max<std::int64_t>(
      1, kPixelsForEachThread * at::get_num_threads() / (images.size(2) * images.size(3)));
}

}  // namespace

NetworkOutput run_network(const Architecture& architecture, const Tensors& tensors,
                          const at::Tensor& images, std::span<const int> widths,
                          const ForwardOptions& options) {
  const Convolutions convolutions(tensors, options);
  std::vector<int> frames(widths.begin(), widths.end());
  std::vector<at::Tensor> parts;
  std::size_t first = 0;
  for (const at::Tensor& lines : images.split(lines_for_convolutions(images, options))) {
    parts.push_back(extract_features(architecture, convolutions, lines.to(options.precision),
                                     std::span(frames).subspan(first, lines.size(0))));
    first += lines.size(0);
  }

  // The sequence layers stay fp32: they are a small part of the work, and cuDNN has no bf16 LSTM.
  const at::Tensor features = at::cat(parts, 1);
  at::Tensor sequence = features;
  for (int layer = 0; architecture.hidden > 0 && layer < kSequenceLayers; ++layer) {
    const std::string name = sequence_layer_name(layer);
    sequence = apply_linear(tensors, name + ".linear",
                            bidirectional_lstm(tensors, name + ".rnn", sequence, frames));
  }
  return {features, apply_linear(tensors, "Prediction", sequence), frames};
}

at::Tensor normalized_images(const at::Tensor& bytes) {
  return bytes.to(at::kFloat).div_(127.5).sub_(1).permute({0, 3, 1, 2});
}

at::Tensor apply_linear(const Tensors& tensors, const std::string& name, const at::Tensor& x) {
  return at::linear(x, tensors.at(name + ".weight"), tensors.at(name + ".bias"));
}

}  // namespace crnn
