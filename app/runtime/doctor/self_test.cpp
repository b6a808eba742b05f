#include "app/runtime/doctor/self_test.h"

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

namespace crnn::app {
namespace {

/// Room for TF32's ten bits, which cuDNN may use.
constexpr double kTolerance = 1e-2;

at::Tensor pattern(at::IntArrayRef shape, at::TensorOptions options) {
  const at::Tensor positions = at::arange(c10::multiply_integers(shape), at::kDouble);
  return positions.square().sin().mul(0.3).view(shape).to(options).requires_grad_();
}

/// The output, and the gradient of its squares for `input`.
at::Tensor with_gradient(const at::Tensor& output, const at::Tensor& input) {
  output.square().sum().backward();
  return at::cat({output.flatten(), input.grad().flatten()}).detach().to(at::kCPU, at::kDouble);
}

at::Tensor convolution(at::TensorOptions options) {
  const at::Tensor x = pattern({2, 8, 8, 16}, options);
  return with_gradient(at::conv2d(x, pattern({8, 8, 3, 3}, options)), x);
}

at::Tensor lstm(at::TensorOptions options) {
  const at::Tensor x = pattern({6, 2, 8}, options);
  const at::Tensor start = at::zeros({1, 2, 8}, options);
  const std::vector parameters = {pattern({32, 8}, options), pattern({32, 8}, options),
                                  pattern({32}, options), pattern({32}, options)};
  return with_gradient(
      std::get<0>(at::lstm(x, {start, start}, parameters, /*has_biases=*/true, 1, 0,
                           /*train=*/true, false, false)),
      x);
}

/// Two frames and two labels have one alignment, so their loss is a cross-entropy.
at::Tensor loss(at::TensorOptions options) {
  const at::Tensor x = pattern({2, 1, 3}, options);
  if (options.dtype() == at::kDouble) {
    const at::Tensor alignment = at::eye(3, options).narrow(0, 1, 2).unsqueeze(1);
    return with_gradient(x.log_softmax(2).mul(alignment).sum().neg(), x);
  }
  const at::Tensor two = at::full({1}, 2, at::kInt);
  const at::Tensor labels = at::arange(1, 3, at::kInt);
  return with_gradient(ctc::loss(x, labels, two, two, {.reduction = ctc::Reduction::sum}).value, x);
}

SelfTest compare(const char* name, at::Tensor (*compute)(at::TensorOptions), at::Device device) {
  try {
    const c10::DeviceGuard guard(device);
    const at::Tensor expected = compute(at::kDouble);
    const at::Tensor found = compute(at::device(device).dtype(at::kFloat));
    const double error = found.sub(expected).norm().div(expected.norm()).item<double>();
    return {name, error < kTolerance ? "" : fmt::format("the relative error is {:.2g}", error)};
  } catch (const std::exception& error) {
    const std::string message = error.what();
    return {name, message.substr(0, message.find('\n'))};
  }
}

}  // namespace

std::vector<SelfTest> run_self_tests(const std::string& device) {
  return {compare("convolution", convolution, device), compare("lstm", lstm, device),
          compare("ctc", loss, device)};
}

}  // namespace crnn::app
