#include "model/read/reader.h"

#include <algorithm>

#include "ctc/decode/align.h"
#include "ctc/decode/probability.h"
#include "data/image/codecs/decode.h"
#include "data/text/bidi.h"
#include "model/kernels/activations.h"
#include "model/kernels/buffer.h"
#include "model/kernels/threads.h"
#include "model/read/align_text.h"
#include "model/read/crowding.h"

namespace crnn::model {
namespace {

/// Overwrites the logits with log probabilities, in which the blocked classes have probability 0.
ctc::Frames to_log_probabilities(Array& logits, std::span<const int> blocked_classes) {
  const auto classes = static_cast<int>(logits.shape[1]);
  for (std::size_t first = 0; first < logits.values.size(); first += classes) {
    const std::span<float> frame = std::span(logits.values).subspan(first, classes);
    for (const int blocked : blocked_classes) frame[blocked] = ctc::kImpossible;
    kernels::log_softmax(frame);
  }
  return {logits.values, classes};
}

void merge_classes(std::span<float> log_probabilities, int classes,
                   std::span<const std::pair<int, int>> moves) {
  for (std::size_t first = 0; first < log_probabilities.size(); first += classes) {
    const std::span<float> frame = log_probabilities.subspan(first, classes);
    for (const auto& [from, to] : moves) {
      const auto [low, high] = std::minmax({frame[from], frame[to]});
      frame[to] = high + std::log1p(std::exp(low - high));
      frame[from] = ctc::kImpossible;
    }
  }
}

struct SearchResult {
  std::vector<ctc::Hypothesis> hypotheses;  ///< Best first.
  std::vector<ctc::Emission> emissions;     ///< The alignment of the best hypothesis.
};

SearchResult search(const ctc::Frames& frames, const Decoding& decoding) {
  if (decoding.pattern) {
    const std::optional<std::vector<int>> labels = ctc::best_match(frames, *decoding.pattern);
    if (!labels) return {{{{}, ctc::kImpossible, ctc::kImpossible}}, {}};
    return {{{*labels}}, ctc::align(frames, *labels)};
  }
  if (!decoding.beam) {
    SearchResult result{{{}}, ctc::greedy_search(frames)};
    for (const ctc::Emission& emission : result.emissions) {
      result.hypotheses.front().labels.push_back(emission.label);
    }
    return result;
  }
  std::vector<ctc::Hypothesis> found = ctc::beam_search(frames, *decoding.beam, decoding.prior);
  found.resize(std::min<std::size_t>(found.size(), decoding.n_best));
  return {found, ctc::align(frames, found.front().labels)};
}

}  // namespace

Reader::Reader(ModelSpec spec, Backend backend, ReadOptions options)
    : spec_(std::move(spec)),
      backend_(std::move(backend)),
      options_(std::move(options)),
      frame_stride_(frame_stride(network_of(spec_.architecture))) {
  const auto has_homoglyph = [&](char32_t c) {
    return std::ranges::any_of(data::kScripts, [&](data::Script script) {
      const std::optional<char32_t> homoglyph = data::homoglyph_in(script, c);
      return homoglyph && spec_.charset.contains(*homoglyph);
    });
  };
  if (spec_.text.one_script && std::ranges::any_of(spec_.charset.characters(), has_homoglyph)) {
    word_scripts_.emplace(spec_.charset);
  }
}

data::ScaledImage Reader::prepare(std::string_view bytes, const std::string& source) const {
  const data::Preprocessing& preprocessing = spec_.preprocessing;
  return data::scale_image(data::decode_image(bytes, preprocessing.channels, source), preprocessing,
                           source);
}

std::vector<Reading> Reader::read(std::span<const data::ScaledImage> lines,
                                  const Decoding& decoding, std::span<const Text> typed) const {
  std::vector<Reading> readings = read_once(lines, decoding, typed);
  // Other models read as EasyOCR would.
  if (!spec_.preprocessing.normalize) return readings;
  for (const double factor : kWidenings) {
    std::vector<std::size_t> crowded;
    std::vector<data::ScaledImage> wider;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      if (!readings[i].is_crowded) continue;
      if (auto line = widened(lines[i], factor, spec_.preprocessing)) {
        crowded.push_back(i);
        wider.push_back(std::move(*line));
      }
    }
    if (crowded.empty()) break;
    std::vector<Reading> again = read_once(wider, decoding, {});
    for (std::size_t i = 0; i < crowded.size(); ++i) readings[crowded[i]] = std::move(again[i]);
  }
  return readings;
}

std::vector<Reading> Reader::read_once(std::span<const data::ScaledImage> lines,
                                       const Decoding& decoding,
                                       std::span<const Text> typed) const {
  std::vector<int> widths;
  for (const data::ScaledImage& line : lines) widths.push_back(line.width);
  std::vector<Reading> readings(lines.size());
  const kernels::Threads threads(options_.threads);
  const bool batch_per_thread = backend_.lines_per_thread > 0;
  int batch_size = options_.batch_size;
  if (batch_per_thread) {
    const auto even_split = kernels::divide_up(std::ssize(lines), options_.threads);
    batch_size = static_cast<int>(
        std::min<std::int64_t>({batch_size, backend_.lines_per_thread, even_split}));
  }
  const auto groups = data::group_by_width(widths, batch_size);
  // The widest batches run first, so that the threads finish together.
  kernels::Threads(batch_per_thread ? options_.threads : 1)
      .run(std::ssize(groups), [&](std::int64_t task) {
        const std::vector<std::size_t>& group = groups[groups.size() - 1 - task];
        std::vector<data::ScaledImage> batch;
        batch.reserve(group.size());
        for (const std::size_t index : group) batch.push_back(lines[index]);
        std::vector<Array> logits = backend_.run(data::pack_images(batch));
        threads.run(std::ssize(batch), [&](std::int64_t i) {
          const bool is_typed = !typed.empty() && !typed[group[i]].empty();
          readings[group[i]] = is_typed ? place(std::move(logits[i]), batch[i], typed[group[i]])
                                        : decode(std::move(logits[i]), batch[i], decoding);
        });
      });
  return readings;
}

Reading Reader::decode(Array logits, const data::ScaledImage& image,
                       const Decoding& decoding) const {
  Reading reading;
  if (options_.keep_logits) reading.logits = logits;
  const ctc::Frames frames = to_log_probabilities(logits, decoding.blocked_classes);
  if (decoding.pattern) {
    merge_classes(logits.values, frames.classes, decoding.homoglyphs);
  } else if (word_scripts_) {
    word_scripts_->unify_scripts(logits.values);
  }
  const auto [hypotheses, emissions] = search(frames, decoding);

  for (const ctc::Hypothesis& hypothesis : hypotheses) {
    const Text text =
        data::to_reading_order(spec_.charset.decode(hypothesis.labels), spec_.text.direction);
    const float confidence = hypothesis.score == ctc::kImpossible
                                 ? 0
                                 : static_cast<float>(ctc::probability(frames, hypothesis.labels));
    reading.alternatives.push_back(
        {data::normalize(text, spec_.text.normalize), confidence, hypothesis.score});
  }
  reading.text = reading.alternatives.front().text;
  reading.confidence = reading.alternatives.front().confidence;
  if (options_.calibration) {
    reading.calibrated_confidence =
        options_.calibration->apply(reading.confidence, reading.text.size());
  }
  if (decoding.n_best == 1) reading.alternatives.clear();
  reading.is_crowded = is_crowded(emissions);

  for (const ctc::Emission& emission : emissions) {
    reading.characters.push_back({spec_.charset.characters()[emission.label - 1],
                                  emission.confidence, column_of(emission, image, frames.size())});
  }
  return reading;
}

Reading Reader::place(Array logits, const data::ScaledImage& image, const Text& typed) const {
  Reading reading;
  reading.text = typed;
  reading.confidence = 1;
  if (options_.calibration) reading.calibrated_confidence = 1;
  reading.is_typed = true;
  if (options_.keep_logits) reading.logits = logits;
  const ctc::Frames frames = to_log_probabilities(logits, {});
  const Text display = data::to_display_order(typed, direction_of(typed, spec_.text.direction));
  const std::vector<ctc::Emission> emissions = align_text(frames, display, spec_.charset);
  for (std::size_t i = 0; i < display.size(); ++i) {
    reading.characters.push_back({display[i], 1, column_of(emissions[i], image, frames.size())});
  }
  return reading;
}

int Reader::column_of(const ctc::Emission& emission, const data::ScaledImage& image,
                      int frames) const {
  // The frames are centred on the image. A VGG's frames leave out two pixels at each end, and a
  // ResNet's reach two pixels past each end.
  const int origin = (image.width / frame_stride_ - frames) * frame_stride_ / 2;
  const int centre = origin + (emission.first_frame + emission.last_frame + 1) * frame_stride_ / 2;
  const float fraction = static_cast<float>(centre) / static_cast<float>(image.pixels.width);
  const float position = image.left + fraction * (image.right - image.left);
  const int columns = image.original.width;
  const auto x = static_cast<int>(std::lround(position * static_cast<float>(columns)));
  return std::max(0, std::min(x, columns - 1));
}

}  // namespace crnn::model
