#include "model/device/torch/self_test.h"

#include <cmath>

#include <ATen/ops/arange.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/eye.h>
#include <ATen/ops/full.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/zeros.h>
#include <c10/core/DeviceGuard.h>
#include <fmt/format.h>

#include "ctc/torch/loss.h"
#include "model/backends/torch/cudnn.h"
#include "model/backends/torch/tensors.h"

namespace crnn::model {
namespace {

at::Tensor pattern(at::IntArrayRef shape, at::TensorOptions options, double size = 0.3) {
  const at::Tensor positions = at::arange(c10::multiply_integers(shape), at::kDouble);
  return positions.square().sin().mul(size).view(shape).to(options);
}

/// `output`, followed by the gradient of its sum of squares with respect to `input`.
at::Tensor with_gradient(const at::Tensor& output, const at::Tensor& input) {
  output.square().sum().backward();
  return at::cat({output.flatten(), input.grad().flatten()}).detach().to(at::kCPU, at::kDouble);
}

at::Tensor convolution(at::TensorOptions options) {
  const at::Tensor x = pattern({2, 8, 8, 16}, options).requires_grad_();
  return with_gradient(at::conv2d(x, pattern({8, 8, 3, 3}, options)), x);
}

at::Tensor lstm(at::TensorOptions options, std::int64_t hidden, std::int64_t directions) {
  const at::Tensor x = pattern({6, 8, hidden}, options).requires_grad_();
  const at::Tensor start = at::zeros({directions, x.size(1), hidden}, options);
  // Larger weights would magnify the rounding from frame to frame.
  const double size = 1 / std::sqrt(hidden);
  std::vector<at::Tensor> parameters;
  for (std::int64_t direction = 0; direction < directions; ++direction) {
    for (const double sign : {1, -1}) {
      parameters.push_back(pattern({4 * hidden, hidden}, options, sign * size));
    }
    parameters.insert(parameters.end(),
                      {pattern({4 * hidden}, options), pattern({4 * hidden}, options)});
  }
  if (!x.is_cpu()) flatten_lstm_weights(parameters);
  return with_gradient(
      std::get<0>(at::lstm(x, {start, start}, parameters, /*has_biases=*/true, 1, 0,
                           /*train=*/true, /*bidirectional=*/directions == 2, false)),
      x);
}

at::Tensor tiny_lstm(at::TensorOptions options) {
  return lstm(options, 8, 1);
}

/// Training runs both directions in one call, and reading runs each alone.
at::Tensor usual_lstms(at::TensorOptions options) {
  return at::cat(
      {lstm(options, 128, 2), lstm(options, 128, 1), lstm(options, 256, 2), lstm(options, 256, 1)});
}

/// Two different labels have only one alignment to two frames, so their CTC loss equals a
/// cross-entropy, which serves as the fp64 reference.
at::Tensor loss(at::TensorOptions options) {
  const at::Tensor x = pattern({2, 1, 3}, options).requires_grad_();
  if (options.dtype() == at::kDouble) {
    const at::Tensor alignment = at::eye(3, options).narrow(0, 1, 2).unsqueeze(1);
    return with_gradient(x.log_softmax(2).mul(alignment).sum().neg(), x);
  }
  const at::Tensor two = at::full({1}, 2, at::kInt);
  const at::Tensor labels = at::arange(1, 3, at::kInt);
  return with_gradient(ctc::loss(x, labels, two, two, {.reduction = ctc::Reduction::sum}).value, x);
}

SelfTest compare(const std::string& name, at::Tensor (*compute)(at::TensorOptions),
                 at::Device device, at::ScalarType type = at::kFloat) {
  // bf16 has 8 bits of precision. The tolerance for fp32 allows for the 11 bits of TF32, which
  // cuDNN may use.
  const double tolerance = type == at::kFloat ? 1e-2 : 5e-2;
  try {
    const c10::DeviceGuard guard(device);
    const at::Tensor expected = compute(at::kDouble);
    const at::Tensor found = compute(at::device(device).dtype(type));
    const double error = found.sub(expected).norm().div(expected.norm()).item<double>();
    return {name, error < tolerance ? "" : fmt::format("the relative error is {:.2g}", error)};
  } catch (const std::exception& error) {
    const std::string message = error.what();
    return {name, message.substr(0, message.find('\n'))};
  }
}

}  // namespace

std::vector<SelfTest> run_self_tests(const std::string& device) {
  return {compare("convolution", convolution, device), compare("lstm", tiny_lstm, device),
          compare("ctc", loss, device)};
}

std::array<SelfTest, 2> run_16_bit_self_tests(const std::string& device, Precision precision) {
  const c10::DeviceGuard guard{at::Device(device)};
  const at::ScalarType type = scalar_type(precision);
  const auto named = [&](const char* test) {
    return fmt::format("{} {}", data::name_of(precision), test);
  };
  return {compare(named("convolution"), convolution, device, type),
          cudnn_lstm_supports(type) ? compare(named("lstm"), usual_lstms, device, type)
                                    : compare("lstm", tiny_lstm, device)};
}

Precision fastest_precision(const Card& card) {
  if (card.architecture >= 80) return Precision::bf16;
  return card.architecture >= 70 ? Precision::fp16 : Precision::fp32;
}

}  // namespace crnn::model
