// The LSTM as cuDNN has it: one operator each way, on weights that lie in one buffer.

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/lstm.h>
#include <ATen/ops/zeros.h>
#include <torch/csrc/autograd/autograd.h>
#include <torch/csrc/autograd/custom_function.h>
#include <torch/library.h>

#include "model/backends/torch/cudnn.h"

namespace crnn::stand_in {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// `inputs` are x and then the parameters. Gives the output, or for its gradient the inputs'.
variable_list lstm_on_cpu(at::TensorList inputs, const std::optional<at::Tensor>& gradient) {
  const c10::AutoGradMode grad_mode(gradient.has_value());
  variable_list floats;
  for (const at::Tensor& input : inputs) {
    floats.push_back(input.to(at::kFloat).detach().requires_grad_(gradient.has_value()));
  }
  const std::int64_t directions = std::ssize(inputs) / 4;
  const at::Tensor start = at::zeros({directions, inputs[0].size(1), inputs[2].size(1)});
  variable_list results = {
      std::get<0>(at::lstm(floats[0], {start, start}, at::TensorList(floats).slice(1), true, 1, 0,
                           gradient.has_value(), directions == 2, false))};
  if (gradient) results = torch::autograd::grad(results, floats, {gradient->to(at::kFloat)});
  for (at::Tensor& result : results) result = result.detach().to(inputs[0].scalar_type());
  return results;
}

variable_list dispatch(at::TensorList inputs, const std::optional<at::Tensor>& gradient) {
  return c10::Dispatcher::singleton()
      .findSchemaOrThrow("stand_in::lstm", "")
      .typed<decltype(lstm_on_cpu)>()
      .call(inputs, gradient);
}

struct Lstm : torch::autograd::Function<Lstm> {
  static at::Tensor forward(AutogradContext* context, at::TensorList inputs) {
    context->save_for_backward(inputs.vec());
    return dispatch(inputs, {})[0];
  }
  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    return dispatch(context->get_saved_variables(), gradients[0]);
  }
};

std::tuple<at::Tensor, at::Tensor, at::Tensor> lstm(const at::Tensor& x, at::TensorList start,
                                                    at::TensorList parameters, bool, std::int64_t,
                                                    double, bool train, bool, bool) {
  TORCH_CHECK(train || !c10::GradMode::is_enabled(), "cuDNN differentiates only in training mode");
  std::size_t bytes = 0;
  for (const at::Tensor& parameter : parameters) {
    TORCH_CHECK(parameter.is_alias_of(parameters[0]), "cuDNN would copy the LSTM's weights");
    TORCH_CHECK(parameter.dtype() == x.dtype(), "the LSTM's weights and input differ in type");
    bytes += parameter.nbytes();
  }
  TORCH_CHECK(bytes == parameters[0].storage().nbytes(), "the buffer is another LSTM's");
  TORCH_CHECK(start[0].device() == x.device(), "the LSTM's state is on another device");
  variable_list inputs = {x};
  inputs.insert(inputs.end(), parameters.begin(), parameters.end());
  const at::Tensor output = Lstm::apply(at::TensorList(inputs));
  const char* fault = x.dtype() == at::kFloat ? nullptr : std::getenv("STAND_IN_16_BIT_LSTM");
  if (fault == nullptr) return {output, {}, {}};
  TORCH_CHECK(fault == std::string("is_wrong"), "cuDNN error: CUDNN_STATUS_NOT_SUPPORTED");
  return {output.flip(0), {}, {}};
}

}  // namespace

// NOLINTBEGIN(bugprone-throwing-static-initialization): this is how LibTorch takes operators.
TORCH_LIBRARY(stand_in, library) {
  library.def("lstm(Tensor[] inputs, Tensor? gradient) -> Tensor[]");
  library.impl("lstm", c10::DispatchKey::CPU, lstm_on_cpu);
  library.impl("lstm", c10::DispatchKey::Autograd, torch::CppFunction::makeFallthrough());
}

TORCH_LIBRARY_IMPL(aten, AutogradPrivateUse1, library) {
  library.impl("lstm.input", lstm);
}
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace crnn::stand_in

// In place of model/backends/torch/cudnn.cpp.
namespace crnn::model {

bool cudnn_lstm_supports(at::ScalarType type) {
  return type != at::kBFloat16 || std::getenv("STAND_IN_OLD_CUDNN") == nullptr;
}

void flatten_lstm_weights(at::TensorList parameters) {
  std::vector<at::Tensor> parts;
  for (const at::Tensor& parameter : parameters) parts.push_back(parameter.flatten());
  const at::Tensor buffer = at::cat(parts);
  std::int64_t offset = 0;
  for (const at::Tensor& parameter : parameters) {
    parameter.set_data(buffer.narrow(0, offset, parameter.numel()).view_as(parameter));
    offset += parameter.numel();
  }
}

}  // namespace crnn::model
