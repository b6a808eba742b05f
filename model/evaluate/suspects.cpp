#include "model/evaluate/suspects.h"

#include <algorithm>

#include "data/text/bidi.h"
#include "data/text/edits.h"

namespace crnn::model {
namespace {

/// Whether the model's reading shows more than a slip: a label that is cut or swapped, or that
/// lacks a word. In a hard hand, a few doubtful edits are the model's own errors.
bool is_another_text(const Text& label, const Text& read, double gain) {
  constexpr double kFewEdits = 3;
  constexpr double kLeastFraction = 0.4;
  constexpr double kSureGain = 8;
  const auto edits = static_cast<double>(data::edit_distance(label, read));
  const auto longer = static_cast<double>(std::max(label.size(), read.size()));
  return edits > kFewEdits && (edits > kLeastFraction * longer || gain > kSureGain * edits);
}

/// Chooses between the label's best edit and the rival that the model read.
Rival likeliest_of(const EditedLabel& line, const Rival& read, data::Direction direction) {
  const auto best = std::ranges::max_element(line.edits, {}, &LabelEdit::gain);
  if (best == line.edits.end()) return read;
  if (read.gain > best->gain &&
      is_another_text(line.label, data::to_display_order(read.text, direction), read.gain))
    return read;
  return {data::to_reading_order(best->applied_to(line.label), direction), best->gain};
}

}  // namespace

std::vector<Suspect> rank_suspects(const Reader& reader, std::span<const data::Sample* const> lines,
                                   int threads, const Log& log, const data::OnProgress& progress) {
  constexpr std::size_t kLinesAtOnce = 64;  // The logits of this many lines are in memory at once.
  std::vector<Suspect> suspects;
  std::vector<EditedLabel> labels;
  for (std::size_t first = 0; first < lines.size(); first += kLinesAtOnce) {
    const auto part = lines.subspan(first, std::min(kLinesAtOnce, lines.size() - first));
    std::vector<Assessment> assessments = assess_lines(reader, part, threads, /*with_edits=*/true);
    for (std::size_t i = 0; i < part.size(); ++i) {
      Assessment& assessment = assessments[i];
      if (assessment.error.empty()) {
        suspects.push_back({part[i], std::move(assessment.text), std::move(assessment.rival)});
        labels.push_back(std::move(assessment.edited));
      } else {
        log.warn("{}", assessment.error);
      }
    }
    progress(first + part.size(), lines.size());
  }
  weigh_by_other_labels(labels, threads);
  for (std::size_t i = 0; i < suspects.size(); ++i)
    suspects[i].rival = likeliest_of(labels[i], suspects[i].rival, reader.spec().text.direction);
  std::ranges::stable_sort(suspects, std::greater(),
                           [](const Suspect& suspect) { return suspect.rival.gain; });
  return suspects;
}

}  // namespace crnn::model
