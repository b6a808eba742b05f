#include "model/backends/torch/cpu_kernels.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/linear.h>
#include <torch/csrc/autograd/custom_function.h>

#include "model/backends/torch/tensors.h"
#include "model/kernels/batch_norm.h"
#include "model/kernels/first_layer.h"
#include "model/kernels/general_product.h"
#include "model/kernels/lstm.h"
#include "model/kernels/max_pool.h"
#include "model/kernels/winograd.h"

namespace crnn::model {
namespace {

using std::int64_t;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

bool is_fp32_on_cpu(const at::Tensor& x) {
  return x.is_cpu() && x.scalar_type() == at::kFloat;
}

float* floats(const at::Tensor& tensor) {
  return tensor.data_ptr<float>();
}

at::Tensor channels_last(const at::Tensor& tensor) {
  return tensor.contiguous(at::MemoryFormat::ChannelsLast);
}

at::Tensor empty_channels_last(at::IntArrayRef shape) {
  return at::empty(shape, at::kFloat, at::MemoryFormat::ChannelsLast);
}

/// `tensor` is channels-last.
kernels::FeatureMap map_of(const at::Tensor& tensor) {
  return {floats(tensor), tensor.size(0), tensor.size(2), tensor.size(3), tensor.size(1)};
}

/// A view of the tensor's last two dimensions as a matrix.
kernels::MatrixView view_of(const at::Tensor& m) {
  return {floats(m), m.size(-2), m.size(-1), m.stride(-2), m.stride(-1)};
}

at::Tensor product(const at::Tensor& left, const at::Tensor& right) {
  const at::Tensor result = at::empty({left.size(0), kernels::padded(right.size(1))});
  kernels::general_product(view_of(left), view_of(right), floats(result), torch_threads());
  return result.size(1) == right.size(1) ? result : result.narrow(1, 0, right.size(1)).clone();
}

/// x is [rows, inputs], and `weight` [outputs, inputs].
struct Projection : torch::autograd::Function<Projection> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x,
                            const at::Tensor& weight) {
    context->save_for_backward({x, weight});
    return product(x, weight.t());
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    return {context->needs_input_grad(0) ? product(gradients[0], saved[1]) : at::Tensor(),
            context->needs_input_grad(1) ? product(gradients[0].t(), saved[0]) : at::Tensor()};
  }
};

struct FirstLayer : torch::autograd::Function<FirstLayer> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& images,
                            const at::Tensor& kernel) {
    const at::Tensor padded = at::constant_pad_nd(images, {1, 1, 1, 1}).contiguous();
    const at::Tensor taps = kernel.flatten(1).t().contiguous();
    context->save_for_backward({padded, taps});
    at::Tensor pooled = empty_channels_last(
        {images.size(0), kernel.size(0), images.size(2) / 2, images.size(3) / 2});
    kernels::convolve_and_pool(map_of(padded), floats(taps), map_of(pooled), torch_threads());
    return pooled;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor gradient = channels_last(gradients[0]);
    const int64_t outputs = gradient.size(1);
    const at::Tensor terms =
        at::empty({gradient.size(0) * gradient.size(2), kernels::kFirstLayerTaps, outputs});
    kernels::first_layer_gradient(map_of(saved[0]), floats(saved[1]), map_of(gradient),
                                  floats(terms), torch_threads());
    return {at::Tensor(), terms.sum(0).t().reshape({outputs, 1, 3, 3})};
  }
};

struct Winograd : torch::autograd::Function<Winograd> {
  /// `taps` are [inputs, 3, 3, outputs].
  static at::Tensor convolve(const at::Tensor& x, const at::Tensor& taps, bool flipped) {
    const kernels::WinogradKernel kernel(floats(taps.contiguous()), taps.size(0), taps.size(3),
                                         flipped, torch_threads());
    at::Tensor y = empty_channels_last({x.size(0), taps.size(3), x.size(2), x.size(3)});
    kernel.convolve(map_of(x), map_of(y), torch_threads());
    return y;
  }

  static at::Tensor forward(AutogradContext* context, const at::Tensor& x,
                            const at::Tensor& kernel) {
    context->save_for_backward({x, kernel});
    return convolve(x, kernel.permute({1, 2, 3, 0}), /*flipped=*/false);
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::Tensor gradient = channels_last(gradients[0]);
    const at::Tensor x_gradient = convolve(gradient, in_memory_order(saved[1]), /*flipped=*/true);
    const at::Tensor kernel_gradient = empty_channels_last(saved[1].sizes());
    kernels::winograd_kernel_gradient(map_of(saved[0]), map_of(gradient), floats(kernel_gradient),
                                      torch_threads());
    return {x_gradient, kernel_gradient};
  }
};

struct MaxPool : torch::autograd::Function<MaxPool> {
  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, int window_width) {
    context->save_for_backward({x});
    context->saved_data["window_width"] = window_width;
    at::Tensor pooled =
        empty_channels_last({x.size(0), x.size(1), x.size(2) / 2, x.size(3) / window_width});
    kernels::max_pool_forward(map_of(x), window_width, map_of(pooled), torch_threads());
    return pooled;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const at::Tensor x = context->get_saved_variables()[0];
    const at::Tensor x_gradient = empty_channels_last(x.sizes());
    kernels::max_pool_backward(map_of(x), context->saved_data["window_width"].to<int>(),
                               map_of(channels_last(gradients[0])), floats(x_gradient),
                               torch_threads());
    return {x_gradient, {}};
  }
};

/// The forward pass writes the batch's mean and variance into the rows of `moments`.
struct BatchNorm : torch::autograd::Function<BatchNorm> {
  static kernels::BatchNorm norm_of(const variable_list& saved, bool relu) {
    float* moments = floats(saved[3]);
    return {floats(saved[1]),           floats(saved[2]),  moments,
            moments + saved[3].size(1), kBatchNormEpsilon, relu};
  }

  static at::Tensor forward(AutogradContext* context, const at::Tensor& x, const at::Tensor& scale,
                            const at::Tensor& bias, const at::Tensor& moments, bool relu) {
    const variable_list saved = {x, scale, bias, moments};
    context->save_for_backward(saved);
    context->saved_data["relu"] = relu;
    at::Tensor y = empty_channels_last(x.sizes());
    kernels::batch_norm_forward(map_of(x), norm_of(saved, relu), floats(y), torch_threads());
    return y;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    variable_list result = {empty_channels_last(saved[0].sizes()),
                            at::empty_like(saved[1]),
                            at::empty_like(saved[2]),
                            {},
                            {}};
    kernels::batch_norm_backward(
        map_of(saved[0]), norm_of(saved, context->saved_data["relu"].toBool()),
        floats(channels_last(gradients[0])),
        {floats(result[0]), floats(result[1]), floats(result[2])}, torch_threads());
    return result;
  }
};

class PackedDirections {
 public:
  PackedDirections(const at::Tensor& forwards, const at::Tensor& backwards) {
    torch_threads().run(2, [&](int64_t direction) {
      matrices_[direction].emplace(view_of(direction == 0 ? forwards : backwards));
    });
  }

  kernels::BothDirections<const kernels::PackedMatrix*> get() const {
    return {&*matrices_[0], &*matrices_[1]};
  }

 private:
  kernels::BothDirections<std::optional<kernels::PackedMatrix>> matrices_;
};

/// The recurrent part of a bidirectional LSTM. For each direction, `inputs`
/// [frames, lines, 4 x hidden] holds the input projection, and `weights` [4 x hidden, hidden] the
/// recurrent weights.
struct Recurrence : torch::autograd::Function<Recurrence> {
  static kernels::LstmBuffers buffers(at::TensorList gates, const at::Tensor& cells) {
    return {cells.size(0),
            cells.size(1),
            static_cast<int>(cells.size(2) / 2),
            {floats(gates[0]), floats(gates[1])},
            floats(cells)};
  }

  static at::Tensor forward(AutogradContext* context, at::TensorList inputs, at::TensorList weights,
                            const std::vector<int>& frames) {
    const variable_list gates = {at::empty_like(inputs[0]), at::empty_like(inputs[1])};
    at::Tensor outputs = at::empty({inputs[0].size(0), inputs[0].size(1), 2 * weights[0].size(1)});
    const at::Tensor cells = at::empty_like(outputs);
    kernels::lstm_forward({floats(inputs[0]), floats(inputs[1])},
                          PackedDirections(weights[0].t(), weights[1].t()).get(), frames,
                          buffers(gates, cells), floats(outputs), torch_threads());
    context->save_for_backward({gates[0], gates[1], weights[0], weights[1], cells, outputs});
    return outputs;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list saved = context->get_saved_variables();
    const at::TensorList gates = at::TensorList(saved).slice(0, 2);
    const at::Tensor& cells = saved[4];
    const at::Tensor& outputs = saved[5];
    const at::Tensor output_gradients = gradients[0].clone(at::MemoryFormat::Contiguous);
    // The gradients for the two `inputs`, then for the two `weights`, and none for `frames`.
    variable_list result = {at::empty_like(gates[0]), at::empty_like(gates[1]), {}, {}, {}};
    kernels::lstm_backward(PackedDirections(saved[2], saved[3]).get(), buffers(gates, cells),
                           floats(output_gradients), {floats(result[0]), floats(result[1])},
                           torch_threads());

    const int64_t steps = outputs.size(0) - 1;
    for (const int direction : {0, 1}) {
      const at::Tensor earlier = outputs.chunk(2, 2)[direction].narrow(0, direction, steps);
      const at::Tensor later = result[direction].narrow(0, 1 - direction, steps);
      result[2 + direction] = product(later.flatten(0, 1).t(), earlier.flatten(0, 1));
    }
    return result;
  }
};

}  // namespace

at::Tensor batched_product(const at::Tensor& left, const at::Tensor& right) {
  if (!is_fp32_on_cpu(left) || left.size(0) != 1) return left.bmm(right);
  return product(left[0], right[0]).unsqueeze(0);
}

at::Tensor symmetric_product(const at::Tensor& left, const at::Tensor& right) {
  const int64_t side = left.size(1);
  if (!is_fp32_on_cpu(left) || left.size(0) != 1 || side % kernels::kPanel != 0) {
    return batched_product(left, right);
  }
  at::Tensor result = at::empty({1, side, side});
  kernels::symmetric_product(view_of(left), view_of(right), floats(result));
  return result;
}

at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias) {
  if (!is_fp32_on_cpu(x)) return at::linear(x, weight, bias);
  at::Tensor y = Projection::apply(x.flatten(0, -2), weight);
  if (bias.defined()) y.add_(bias);
  return y.unflatten(0, x.sizes().slice(0, x.dim() - 1));
}

bool cpu_first_layer_applies(const at::Tensor& images, const ConvLayer& layer) {
  return is_fp32_on_cpu(images) && !images.requires_grad() && layer.inputs == 1 &&
         layer.outputs % kernels::kFirstLayerLanes == 0 && layer.norm.empty() &&
         layer.window == kSame3x3 && layer.pool == kHalveBoth;
}

at::Tensor cpu_first_layer(const at::Tensor& images, const at::Tensor& kernel) {
  return FirstLayer::apply(images, kernel);
}

bool cpu_winograd_applies(const at::Tensor& x, const ConvLayer& layer) {
  return is_fp32_on_cpu(x) && layer.window == kSame3x3 && layer.inputs % kernels::kPanel == 0 &&
         layer.outputs % kernels::kPanel == 0;
}

at::Tensor cpu_winograd(const at::Tensor& x, const at::Tensor& kernel) {
  return Winograd::apply(channels_last(x), kernel);
}

bool cpu_max_pool_applies(const at::Tensor& x, const Window& window) {
  return is_fp32_on_cpu(x) && x.size(1) % kernels::kPanel == 0 &&
         (window == kHalveBoth || window == kHalveHeight);
}

at::Tensor cpu_max_pool(const at::Tensor& x, const Window& window) {
  return MaxPool::apply(channels_last(x), window.kernel.width);
}

bool cpu_batch_norm_applies(const at::Tensor& x) {
  return is_fp32_on_cpu(x) && x.size(1) % kernels::kPanel == 0;
}

at::Tensor cpu_batch_norm(const at::Tensor& x, const NormTensors& norm, double momentum,
                          bool relu) {
  const at::Tensor moments = at::empty({2, x.size(1)});
  at::Tensor y = BatchNorm::apply(channels_last(x), norm.scale, norm.bias, moments, relu);
  const auto pixels = static_cast<double>(map_of(x).pixels());
  norm.running_mean.lerp_(moments[0], momentum);
  norm.running_variance.lerp_(moments[1].mul(pixels / (pixels - 1)), momentum);
  return y;
}

bool cpu_lstm_applies(const at::Tensor& x, int64_t hidden) {
  return is_fp32_on_cpu(x) && hidden % kernels::kPanel == 0;
}

at::Tensor cpu_lstm(const at::Tensor& x, std::span<const at::Tensor> parameters,
                    std::vector<int> frames, at::ScalarType precision) {
  if (frames.empty()) frames.assign(x.size(1), static_cast<int>(x.size(0)));
  const at::Tensor rounded = x.to(precision);
  std::vector<at::Tensor> inputs;
  std::vector<at::Tensor> weights;
  for (const auto direction : {parameters.first(4), parameters.last(4)}) {
    const at::Tensor bias = direction[2].add(direction[3]);
    const at::Tensor added = model::linear(rounded, direction[0].to(precision), bias.to(precision));
    inputs.push_back(added.to(at::kFloat).contiguous());
    weights.push_back(direction[1]);
  }
  return Recurrence::apply(at::TensorList(inputs), at::TensorList(weights), frames);
}

}  // namespace crnn::model
