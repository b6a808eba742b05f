#include "app/predict/evaluate.h"

#include <format>

#include <spdlog/spdlog.h>

#include "data/prefetcher.h"
#include "data/sources/checks.h"

namespace crnn {

Evaluation evaluate(const Recognizer& recognizer, const Sources& sources, int workers) {
  constexpr std::uint64_t kExamplesPerSource = 3;
  Evaluation evaluation;
  for (const auto& source : sources) {
    const std::uint64_t size = source->size().value();
    const std::uint64_t example_spacing = (size + kExamplesPerSource - 1) / kExamplesPerSource;
    Prefetcher<Line> lines(
        [&](std::uint64_t index) { return source->line(index, recognizer.spec().preprocessing); },
        {.workers = workers, .lookahead = Recognizer::kWindow, .end = size});
    for (std::uint64_t first = 0; first < size; first += Recognizer::kWindow) {
      std::vector<ScaledImage> images;
      std::vector<Text> labels;
      while (images.size() < std::min<std::uint64_t>(Recognizer::kWindow, size - first)) {
        Line line = lines.next();
        images.push_back(line.image);
        labels.push_back(std::move(line.label));
      }
      const std::vector<Reading> readings = recognizer.read(images);
      for (std::size_t i = 0; i < readings.size(); ++i) {
        evaluation.scores.add(labels[i], readings[i].text);
        evaluation.read_nothing = evaluation.read_nothing && readings[i].text.empty();
        if ((first + i) % example_spacing == 0) {
          evaluation.examples.push_back({labels[i], readings[i].text});
        }
      }
    }
  }
  return evaluation;
}

void warn_of_unspellable_labels(Listing labels, const Charset& charset) {
  labels.rejected.clear();
  reject_outside_charset(labels, charset);
  if (labels.rejected.empty()) return;
  const Rejection& first = labels.rejected.front();
  spdlog::warn(
      "{} label(s) to be scored have characters outside the charset, which count as errors; "
      "the first:\n  {}: {}",
      labels.rejected.size(), first.place.text(), first.reason);
}

std::string describe(const Scores& scores) {
  return std::format("CER {:.2f}%, WER {:.2f}%, {:.1f}% of {} lines exact", 100 * scores.cer(),
                     100 * scores.wer(), 100 * scores.accuracy(), scores.samples());
}

}  // namespace crnn
