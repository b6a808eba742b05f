#include "app/predict/evaluate.h"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <spdlog/spdlog.h>

#include "data/prefetcher.h"
#include "data/sources/checks.h"

namespace crnn {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ScoredLine, source, index, label, prediction, confidence)

std::vector<ScoredLine> Evaluation::examples() const {
  constexpr std::size_t kExamples = 3;
  const std::size_t spacing = (lines.size() + kExamples - 1) / kExamples;
  std::vector<ScoredLine> chosen;
  for (std::size_t i = 0; i < lines.size(); i += spacing) chosen.push_back(lines[i]);
  return chosen;
}

bool Evaluation::read_nothing() const {
  return std::ranges::all_of(lines, [](const ScoredLine& line) { return line.prediction.empty(); });
}

std::vector<ScoredLine> read_share(const Recognizer& recognizer, const Sources& sources,
                                   const Compute& compute) {
  std::vector<ScoredLine> share;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    const std::uint64_t size = sources[source]->size().value();
    for (std::uint64_t i = compute.ranks->rank(); i < size; i += compute.ranks->size()) {
      share.push_back({source, i, {}, {}});
    }
  }
  const Preprocessing& preprocessing = recognizer.spec().preprocessing;
  Prefetcher<Line> lines(
      [&](std::size_t i) { return sources[share[i].source]->line(share[i].index, preprocessing); },
      {.workers = compute.threads, .lookahead = Recognizer::kWindow, .end = share.size()});
  for (std::size_t first = 0; first < share.size(); first += Recognizer::kWindow) {
    const auto window =
        std::span(share).subspan(first, std::min(Recognizer::kWindow, share.size() - first));
    std::vector<ScaledImage> images;
    for (ScoredLine& scored : window) {
      Line line = lines.next();
      images.push_back(line.image);
      scored.label = std::move(line.label);
    }
    std::vector<Reading> readings = recognizer.read(images);
    for (std::size_t i = 0; i < window.size(); ++i) {
      window[i].prediction = std::move(readings[i].text);
      window[i].confidence = readings[i].confidence;
    }
  }
  return share;
}

Evaluation merge_shares(const std::vector<ScoredLine>& share, Ranks& ranks) {
  Evaluation evaluation{share, {}};
  if (ranks.size() > 1) {
    evaluation.lines.clear();
    for (const std::string& part : ranks.gather(nlohmann::json(share).dump())) {
      for (const auto& line : nlohmann::json::parse(part)) evaluation.lines.push_back(line);
    }
    std::ranges::sort(evaluation.lines, {},
                      [](const ScoredLine& line) { return std::pair(line.source, line.index); });
  }
  for (const ScoredLine& line : evaluation.lines)
    evaluation.scores.add(line.label, line.prediction);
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
  return fmt::format("CER {:.2f}%, WER {:.2f}%, {:.1f}% of {} lines exact", 100 * scores.cer(),
                     100 * scores.wer(), 100 * scores.accuracy(), scores.samples());
}

}  // namespace crnn
