#include "model/backends/torch/backend.h"

#include <bit>

#include <ATen/ops/constant_pad_nd.h>
#include <c10/core/DeviceGuard.h>
#include <c10/core/GradMode.h>

#include "model/backends/torch/forward.h"

namespace crnn::model {
namespace {

/// Pads a batch to one of a few shapes, because cuDNN takes longer to plan for a new shape than to
/// run the batch. The number of lines is rounded up to a power of two, and the width to one of two
/// sizes per doubling. The added lines are appended to `widths`.
at::Tensor in_usual_shape(const at::Tensor& pixels, std::vector<int>& widths) {
  const auto lines = static_cast<std::int64_t>(std::bit_ceil(widths.size()));
  const int width = data::round_up_width(static_cast<int>(pixels.size(2)), 2);
  widths.resize(lines, width);
  return at::constant_pad_nd(pixels,
                             {0, 0, 0, width - pixels.size(2), 0, 0, 0, lines - pixels.size(0)});
}

}  // namespace

Backend torch_backend(const Network& network, const Weights& weights, const std::string& device,
                      Precision precision, bool fp32_lstms) {
  const at::Device target(device);
  const c10::DeviceGuard loading(target);

  const ForwardOptions options{scalar_type(precision)};
  const Tensors tensors = working_tensors(network, to_tensors(weights, target),
                                          {options.precision, fp32_lstms, /*with_widths=*/true});
  return {[=](const data::ImageBatch& batch) {
    const c10::DeviceGuard on_device(target);
    const c10::NoGradGuard no_grad;
    std::vector<int> widths = batch.widths;
    at::Tensor pixels = upload(pixels_of(batch), target);
    if (!target.is_cpu()) pixels = in_usual_shape(pixels, widths);
    const NetworkOutput output =
        forward(network, tensors, normalized_images(pixels), widths, options);
    const bool is_map = network.output == Output::map;
    const at::Tensor on_host =
        (is_map ? output.logits : output.logits.transpose(0, 1)).contiguous().cpu();
    std::vector<Array> logits(batch.widths.size());
    for (std::int64_t i = 0; i < std::ssize(logits); ++i) {
      logits[i] = to_array(on_host[i].narrow(is_map ? 1 : 0, 0, output.frames[i]));
    }
    return logits;
  }};
}

}  // namespace crnn::model
