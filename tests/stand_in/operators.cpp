// Every operator of the stand-in is the CPU's, on the same memory.

#include <ATen/EmptyTensor.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/view_native.h>
#include <torch/library.h>

#include "tests/stand_in/device.h"

namespace crnn::stand_in {
namespace {

constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

/// Like a kernel's pointer, it does not keep the memory alive.
at::Tensor host_view(const at::Tensor& tensor) {
  if (tensor.is_cpu()) return tensor;
  preserve(tensor);
  if (tensor.numel() == 0) return at::empty(tensor.sizes(), tensor.scalar_type());
  return at::from_blob(tensor.data_ptr(), tensor.sizes(), tensor.strides(), tensor.scalar_type());
}

at::Tensor empty_on_device(const at::Tensor& like) {
  return at::empty_like(like, like.options().device(kDevice));
}

c10::IValue map_tensors(const c10::IValue& value, const auto& change) {
  if (value.isTensor()) return value.toTensor().defined() ? change(value.toTensor()) : value;
  if (!value.isTensorList()) return value;
  std::vector<at::Tensor> tensors = value.toTensorVector();
  for (at::Tensor& tensor : tensors) tensor = change(tensor);
  return tensors;
}

std::vector<at::Tensor> tensors_in(const torch::jit::Stack& values) {
  std::vector<at::Tensor> tensors;
  for (const c10::IValue& value : values) {
    map_tensors(value, [&](const at::Tensor& tensor) { return tensors.emplace_back(tensor); });
  }
  return tensors;
}

/// CUDA runs an operator on lists as one only if they match in type and layout.
int launches_for(const std::string& name, const torch::jit::Stack& arguments) {
  if (!name.starts_with("aten::_foreach") && name != "aten::cat") return 1;
  const std::vector<at::Tensor> first = arguments[0].toTensorVector();
  for (const c10::IValue& argument : arguments) {
    if (!argument.isTensorList()) continue;
    const std::vector<at::Tensor> list = argument.toTensorVector();
    for (std::size_t i = 0; i < list.size(); ++i) {
      const bool converts = list[i].dtype() != first[i].dtype() && name != "aten::_foreach_copy_";
      if (converts || list[i].dtype() != list[0].dtype() ||
          list[i].strides() != first[i].strides() || !list[i].is_non_overlapping_and_dense()) {
        return static_cast<int>(list.size());
      }
    }
  }
  return 1;
}

void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const c10::FunctionSchema& schema = op.schema();
  const torch::jit::Stack arguments = torch::jit::pop(*stack, schema.arguments().size());
  torch::jit::Stack on_host;
  for (const c10::IValue& argument : arguments) {
    on_host.push_back(map_tensors(argument, [&](const at::Tensor& tensor) {
      // An element-wise kernel takes a host scalar by value.
      const bool is_scalar = tensor.dim() == 0 && op.hasTag(at::Tag::pointwise);
      TORCH_CHECK(!tensor.is_cpu() || is_scalar, schema.name(), " got tensors on two devices");
      const bool is_number = tensor.unsafeGetTensorImpl()->is_wrapped_number();
      return tensor.is_cpu() && !is_number ? tensor.clone() : host_view(tensor);
    }));
  }
  if (op.hasTag(at::Tag::data_dependent_output) || op.hasTag(at::Tag::dynamic_output_shape)) {
    synchronize();
  }

  // The first run shows which results need memory. A replay writes to the same.
  torch::jit::Stack results = on_host;
  op.callBoxed(results);
  const std::vector<at::Tensor> inputs = tensors_in(arguments);
  const std::vector<at::Tensor> host_inputs = tensors_in(on_host);
  std::vector<at::Tensor> targets;
  for (const c10::IValue& result : results) {
    stack->push_back(map_tensors(result, [&](const at::Tensor& tensor) {
      const auto input = std::ranges::find_if(
          host_inputs, [&](const at::Tensor& other) { return other.is_same(tensor); });
      at::Tensor own = input == host_inputs.end() ? empty_on_device(tensor)
                                                  : inputs[input - host_inputs.begin()];
      if (own.sizes() != tensor.sizes()) own.set_data(empty_on_device(tensor));
      targets.push_back(host_view(own));
      return own;
    }));
  }
  const auto first_results = std::make_shared<std::optional<torch::jit::Stack>>(results);
  launch(
      [op, on_host, targets, first_results] {
        torch::jit::Stack values = first_results->value_or(on_host);
        if (!std::exchange(*first_results, {})) op.callBoxed(values);
        const std::vector<at::Tensor> tensors = tensors_in(values);
        for (std::size_t i = 0; i < tensors.size(); ++i) targets[i].copy_(tensors[i]);
      },
      launches_for(schema.name(), arguments));
}

at::Tensor copy_from(const at::Tensor& from, const at::Tensor& to, bool non_blocking) {
  if (from.is_cpu() || to.is_cpu()) {
    TORCH_CHECK(!is_capturing(), "a graph would copy from or to host memory that has since gone");
    if (!non_blocking || !is_pinned(from)) synchronize();
  }
  launch([source = host_view(from), target = host_view(to)] { target.copy_(source); });
  return to;
}

at::Tensor empty(c10::IntArrayRef size, std::optional<at::ScalarType> type,
                 std::optional<at::Layout>, std::optional<at::Device>, std::optional<bool>,
                 std::optional<at::MemoryFormat> format) {
  return at::detail::empty_generic(size, device_allocator(), kKeys, type.value_or(at::kFloat),
                                   format);
}

at::Tensor empty_strided(c10::IntArrayRef size, c10::IntArrayRef strides,
                         std::optional<at::ScalarType> type, std::optional<at::Layout>,
                         std::optional<at::Device>, std::optional<bool>) {
  return at::detail::empty_strided_generic(size, strides, device_allocator(), kKeys,
                                           type.value_or(at::kFloat));
}

torch::CppFunction fallback() {
  return torch::CppFunction::makeFromBoxedFunction<run_on_cpu>();
}

}  // namespace

// NOLINTBEGIN(bugprone-throwing-static-initialization): this is how LibTorch takes operators.
TORCH_LIBRARY_IMPL(_, PrivateUse1, library) {
  library.fallback(fallback());
}

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
  library.impl("_copy_from", copy_from);
  library.impl("as_strided", at::native::as_strided_tensorimpl);
  library.impl("view", at::native::view);
  library.impl("_reshape_alias", at::native::_reshape_alias);
  // CUDA has kernels of its own for these, which other devices get as compositions.
  for (const char* name : {"convolution", "convolution_backward", "cat", "_foreach_add_.List",
                           "_foreach_copy_", "_foreach_mul_.Tensor"}) {
    library.impl(name, fallback());
  }
}
// NOLINTEND(bugprone-throwing-static-initialization)

}  // namespace crnn::stand_in
