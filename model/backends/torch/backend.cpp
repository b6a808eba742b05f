#include "model/backends/torch/backend.h"

#include <ATen/Context.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>

#include "model/backends/torch/forward.h"

namespace crnn::model {
namespace {

/// Until the result goes, cuDNN computes fp32 in full, so that a line's text does not depend on its
/// batch, and does not time its kernels for widths that may never come again.
auto set_cudnn_for_reading() {
  at::Context& context = at::globalContext();
  const bool benchmark = context.benchmarkCuDNN();
  context.setAllowTF32CuDNN(false);
  context.setBenchmarkCuDNN(false);
  return c10::make_scope_exit([&context, benchmark] {
    context.setAllowTF32CuDNN(true);  // LibTorch's default.
    context.setBenchmarkCuDNN(benchmark);
  });
}

}  // namespace

Backend torch_backend(const Model& model, const std::string& device, Precision precision) {
  const at::Device target(device);
  const c10::DeviceGuard loading(target);
  const Network network = network_of(model.spec.architecture);
  const ForwardOptions options{scalar_type(precision)};
  const Tensors tensors = working_tensors(network, to_tensors(model.weights, target),
                                          options.precision, /*with_widths=*/true);
  return {[=](const data::ImageBatch& batch) {
    const c10::DeviceGuard on_device(target);
    const c10::NoGradGuard no_grad;
    const auto restore = set_cudnn_for_reading();
    const at::Tensor images = normalized_images(upload(pixels_of(batch), target));
    const NetworkOutput output = forward(network, tensors, images, batch.widths, options);
    const at::Tensor on_host = output.logits.cpu();
    std::vector<Array> logits(output.frames.size());
    for (std::int64_t i = 0; i < std::ssize(logits); ++i) {
      logits[i] = to_array(on_host.select(1, i).narrow(0, 0, output.frames[i]));
    }
    return logits;
  }};
}

}  // namespace crnn::model
