#include "model/evaluate/evaluate.h"

#include <algorithm>

#include <fmt/format.h>

#include "data/system/prefetcher.h"
#include "model/distributed/gather.h"

namespace crnn::model {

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

std::vector<ScoredLine> read_shard(const Reader& reader, const data::Sources& sources,
                                   const Compute& compute) {
  std::vector<ScoredLine> shard;
  for (std::size_t source = 0; source < sources.size(); ++source) {
    const std::uint64_t size = sources[source]->size().value();
    for (std::uint64_t i = compute.ranks->rank(); i < size; i += compute.ranks->size()) {
      shard.push_back({source, i, {}, {}});
    }
  }
  return read_lines(reader, sources, std::move(shard), compute.threads);
}

std::vector<ScoredLine> read_lines(const Reader& reader, const data::Sources& sources,
                                   std::vector<ScoredLine> shard, int threads) {
  const data::Preprocessing& preprocessing = reader.spec().preprocessing;
  data::Prefetcher<data::Line> lines(
      [&](std::size_t i) { return sources[shard[i].source]->line(shard[i].index, preprocessing); },
      {.workers = threads, .lookahead = Reader::kWindow, .end = shard.size()});
  for (std::size_t first = 0; first < shard.size(); first += Reader::kWindow) {
    const auto window =
        std::span(shard).subspan(first, std::min(Reader::kWindow, shard.size() - first));
    std::vector<data::ScaledImage> images;
    for (ScoredLine& scored : window) {
      data::Line line = lines.next();
      images.push_back(std::move(line.image));
      scored.label = std::move(line.label);
    }
    std::vector<Reading> readings = reader.read(images);
    for (std::size_t i = 0; i < window.size(); ++i) {
      window[i].prediction = std::move(readings[i].text);
      window[i].confidence = readings[i].confidence;
    }
  }
  return shard;
}

Evaluation merge_shards(const std::vector<ScoredLine>& shard, Ranks& ranks) {
  Evaluation evaluation;
  for (std::vector<ScoredLine>& part : gather(ranks, shard)) {
    std::ranges::move(part, std::back_inserter(evaluation.lines));
  }
  std::ranges::sort(evaluation.lines, {},
                    [](const ScoredLine& line) { return std::pair(line.source, line.index); });
  for (const ScoredLine& line : evaluation.lines)
    evaluation.scores.add(line.label, line.prediction);
  return evaluation;
}

std::string describe(const data::Scores& scores) {
  return fmt::format("CER {:.2f}%, WER {:.2f}%, {:.1f}% of {} lines exact", 100 * scores.cer(),
                     100 * scores.wer(), 100 * scores.accuracy(), scores.samples());
}

}  // namespace crnn::model
