#include "app/predict/recognizer.h"

#include <ATen/Context.h>
#include <ATen/ops/tensor.h>
#include <c10/core/GradMode.h>
#include <c10/util/ScopeExit.h>
#include <fmt/format.h>

#include "app/runtime/out_of_memory.h"
#include "app/runtime/scalar_type.h"
#include "ctc/decode/align.h"
#include "ctc/torch/loss.h"
#include "data/batching/image_batch.h"
#include "data/prefetcher.h"
#include "data/text/bidi.h"
#include "model/network/convolutions.h"
#include "model/network/network.h"

namespace crnn {
namespace {

/// A batch's logits [frames, lines, classes], and how many frames each line has.
struct Scored {
  at::Tensor logits;
  std::vector<int> frames;
};

struct Decoded {
  std::vector<ctc::Emission> emissions;
  std::vector<ctc::Hypothesis> hypotheses;  ///< Best first. The emissions spell the first.
};

std::vector<Decoded> decode_greedily(const Scored& batch) {
  const auto [best_probability, best_class] = batch.logits.softmax(2).max(2);
  const at::Tensor probabilities = best_probability.t().cpu().contiguous();  // [lines, frames]
  const at::Tensor classes = best_class.t().to(at::kCPU, at::kInt).contiguous();
  std::vector<Decoded> lines(batch.frames.size());
  for (std::int64_t i = 0; i < std::ssize(lines); ++i) {
    const std::size_t frames = batch.frames[i];
    lines[i].emissions = ctc::collapse({classes[i].const_data_ptr<int>(), frames},
                                       {probabilities[i].const_data_ptr<float>(), frames});
    std::vector<int>& labels = lines[i].hypotheses.emplace_back().labels;
    for (const ctc::Emission& emission : lines[i].emissions) labels.push_back(emission.label);
  }
  return lines;
}

std::vector<Decoded> decode_with_beam(const Scored& batch, const Decoding& decoding, int threads) {
  const at::Tensor values = batch.logits.log_softmax(2).transpose(0, 1).cpu().contiguous();
  const int classes = static_cast<int>(values.size(2));
  return parallel_map(batch.frames.size(), threads, [&](std::size_t i) {
    const float* first = values.const_data_ptr<float>() + i * values.size(1) * classes;
    const ctc::Frames frames{{first, std::size_t{1} * batch.frames[i] * classes}, classes};
    std::vector<ctc::Hypothesis> found = ctc::beam_search(frames, *decoding.beam, decoding.prior);
    found.resize(std::min<std::size_t>(found.size(), decoding.n_best));
    return Decoded{ctc::align(frames, found.front().labels), found};
  });
}

/// The probability of each line's hypothesis number `place`, which is what the CTC loss measures.
std::vector<float> probabilities_of(const Scored& batch, const std::vector<Decoded>& lines,
                                    std::size_t place) {
  std::vector<int> targets;
  std::vector<int> lengths;
  for (const Decoded& line : lines) {
    const auto& labels = line.hypotheses[std::min(place, line.hypotheses.size() - 1)].labels;
    targets.insert(targets.end(), labels.begin(), labels.end());
    lengths.push_back(static_cast<int>(labels.size()));
  }
  const ctc::Loss loss = ctc::loss(batch.logits, at::tensor(targets), at::tensor(batch.frames),
                                   at::tensor(lengths), {.reduction = ctc::Reduction::none});
  return to_array(loss.value.neg().exp().nan_to_num()).values;
}

std::vector<ReadCharacter> characters_of(const Decoded& decoded, const ScaledImage& image,
                                         int frames, const Charset& charset) {
  constexpr int kFrameWidth = 4;
  // A VGG's frames leave out two pixels at each end, and a ResNet's reach two past them.
  const int origin = (image.width / kFrameWidth - frames) * kFrameWidth / 2;
  std::vector<ReadCharacter> characters;
  for (const auto& [label, confidence, first, last] : decoded.emissions) {
    const int centre = origin + (first + last + 1) * kFrameWidth / 2;
    const float position = static_cast<float>(centre) / static_cast<float>(image.pixels.cols);
    characters.push_back({charset.characters()[label - 1], confidence, std::min(position, 1.0F)});
  }
  return characters;
}

/// Training is glad of TF32's speed, and has few enough widths to time cuDNN's kernels for each.
void set_cudnn_for_training(bool training) {
  at::globalContext().setAllowTF32CuDNN(training);
  at::globalContext().setBenchmarkCuDNN(training);
}

}  // namespace

struct Recognizer::DeviceWeights {
  Tensors tensors;
};

Recognizer::Recognizer(const Model& model, const Compute& compute, int batch_size,
                       Decoding decoding)
    : spec_(model.spec),
      compute_(compute),
      batch_size_(batch_size),
      decoding_(std::move(decoding)),
      weights_(new DeviceWeights{prepared_for_reading(
          spec_.architecture, to_tensors(model.weights, at::Device(compute.device)))}) {}

Recognizer::~Recognizer() = default;

std::vector<Reading> Recognizer::read(std::span<const ScaledImage> lines, bool keep_logits) const {
  const c10::NoGradGuard no_grad;
  set_cudnn_for_training(false);
  const auto restore = c10::make_scope_exit([] { set_cudnn_for_training(true); });

  std::vector<int> widths;
  for (const ScaledImage& line : lines) widths.push_back(line.width);
  std::vector<Reading> readings(lines.size());
  for (const auto& group : group_by_width(widths, batch_size_)) {
    std::vector<ScaledImage> batch;
    batch.reserve(group.size());
    for (const std::size_t index : group) batch.push_back(lines[index]);
    std::vector<Reading> results = explaining_out_of_memory(
        [&] { return read_batch(batch, keep_logits); },
        [&] {
          return fmt::format(
              ", reading {} lines of {} pixels\n  try --batch-size {}, or --device cpu",
              batch.size(), batch.back().width, (batch.size() + 1) / 2);
        });
    for (std::size_t i = 0; i < group.size(); ++i) readings[group[i]] = std::move(results[i]);
  }
  return readings;
}

std::vector<Reading> Recognizer::read_batch(std::span<const ScaledImage> lines,
                                            bool keep_logits) const {
  const at::Device device(compute_.device);
  const ImageBatch images = pack_images(lines);
  const at::Tensor bytes =
      view_bytes(images.pixels, {std::ssize(lines), images.height, images.width, images.channels});
  const NetworkOutput output =
      run_network(spec_.architecture, weights_->tensors, normalized_images(bytes.to(device)),
                  images.widths, {scalar_type(compute_.precision)});
  Scored batch{output.logits, output.frames};
  if (!decoding_.blocked_classes.empty()) {
    const at::Tensor blocked = at::tensor(decoding_.blocked_classes).to(device, at::kLong);
    batch.logits = output.logits.index_fill(2, blocked, ctc::kImpossible);
  }
  const std::vector<Decoded> decoded = decoding_.beam
                                           ? decode_with_beam(batch, decoding_, compute_.threads)
                                           : decode_greedily(batch);

  std::vector<Reading> readings(lines.size());
  for (std::size_t place = 0; std::cmp_less(place, decoding_.n_best); ++place) {
    const std::vector<float> probabilities = probabilities_of(batch, decoded, place);
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (place >= decoded[i].hypotheses.size()) continue;
      const ctc::Hypothesis& hypothesis = decoded[i].hypotheses[place];
      const Text text =
          to_reading_order(spec_.charset.decode(hypothesis.labels), spec_.text.direction);
      readings[i].alternatives.push_back(
          {normalize(text, spec_.text.normalize), probabilities[i], hypothesis.score});
    }
  }
  for (std::int64_t i = 0; i < std::ssize(lines); ++i) {
    Reading& reading = readings[i];
    reading.text = reading.alternatives.front().text;
    reading.confidence = reading.alternatives.front().confidence;
    if (decoding_.n_best == 1) reading.alternatives.clear();
    reading.characters = characters_of(decoded[i], lines[i], batch.frames[i], spec_.charset);
    if (keep_logits)
      reading.logits = to_array(output.logits.select(1, i).narrow(0, 0, batch.frames[i]));
  }
  return readings;
}

}  // namespace crnn
