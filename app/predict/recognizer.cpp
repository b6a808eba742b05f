#include "app/predict/recognizer.h"

#include <ATen/Context.h>
#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>

#include "app/runtime/scalar_type.h"
#include "ctc/decode/greedy.h"
#include "data/batching/image_batch.h"
#include "data/text/bidi.h"
#include "model/network/network.h"

namespace crnn {

struct Recognizer::DeviceWeights {
  Tensors tensors;
};

Recognizer::Recognizer(const Model& model, const Compute& compute, int batch_size)
    : spec_(model.spec),
      compute_(compute),
      batch_size_(batch_size),
      weights_(new DeviceWeights{to_tensors(model.weights, at::Device(compute.device))}) {}

Recognizer::~Recognizer() = default;

std::vector<Reading> Recognizer::read(std::span<const ScaledImage> lines, bool keep_logits) const {
  const c10::NoGradGuard no_grad;
  // cuDNN would otherwise round fp32 to ten bits. Training is glad of that speed.
  at::globalContext().setAllowTF32CuDNN(false);
  const auto restore = c10::make_scope_exit([] { at::globalContext().setAllowTF32CuDNN(true); });

  std::vector<int> widths;
  for (const ScaledImage& line : lines) widths.push_back(line.width);
  std::vector<Reading> readings(lines.size());
  for (const auto& group : group_by_width(widths, batch_size_)) {
    std::vector<ScaledImage> batch;
    batch.reserve(group.size());
    for (const std::size_t index : group) batch.push_back(lines[index]);
    std::vector<Reading> results = read_batch(batch, keep_logits);
    for (std::size_t i = 0; i < group.size(); ++i) readings[group[i]] = std::move(results[i]);
  }
  return readings;
}

std::vector<Reading> Recognizer::read_batch(std::span<const ScaledImage> lines,
                                            bool keep_logits) const {
  const ImageBatch batch = pack_images(lines);
  const at::Tensor images = normalized_images(
      batch.pixels, {std::ssize(lines), batch.height, batch.width, batch.channels},
      at::Device(compute_.device));
  const NetworkOutput output = run_network(spec_.architecture, weights_->tensors, images,
                                           batch.widths, {scalar_type(compute_.precision)});
  const auto [best_probability, best_class] = output.logits.softmax(2).max(2);
  const at::Tensor probabilities = best_probability.t().cpu().contiguous();  // [lines, frames]
  const at::Tensor classes = best_class.t().to(at::kCPU, at::kInt).contiguous();

  std::vector<Reading> readings;
  for (std::int64_t i = 0; i < std::ssize(lines); ++i) {
    const std::size_t frames = output.frames[i];
    const ctc::Decoded decoded =
        ctc::decode_greedy({classes[i].const_data_ptr<int>(), frames},
                           {probabilities[i].const_data_ptr<float>(), frames});
    const Text text = to_reading_order(spec_.charset.decode(decoded.labels), spec_.text.direction);
    readings.push_back({normalize(text, spec_.text.normalize), decoded.confidence, {}});
    if (keep_logits) {
      const at::Tensor logits = output.logits.select(1, i).narrow(0, 0, output.frames[i]);
      readings.back().logits = to_array(logits);
    }
  }
  return readings;
}

}  // namespace crnn
