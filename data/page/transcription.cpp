#include "data/page/transcription.h"

#include <algorithm>
#include <climits>

namespace crnn::data {
namespace {

// Costs. An edit counts twice, so that a boundary can cost half of one.
constexpr int kEdit = 2;
constexpr int kNever = INT_MAX / 4;

/// The transcription on one line, with single spaces.
struct Flow {
  Text text;
  std::vector<bool>
      breaks;  ///< [text.size() + 1]: whether a line of the file ends or starts there.
  bool keeps_lines = false;

  bool between_words(std::size_t at) const {
    return at == 0 || at == text.size() || text[at] == U' ' || text[at - 1] == U' ';
  }
  int boundary_cost(std::size_t at, bool hyphenated) const {
    if (breaks[at]) return 0;
    if (keeps_lines) return between_words(at) ? 4 * kEdit : kNever;
    return between_words(at) || hyphenated ? 1 : kNever;
  }
};

Flow flow_of(TextView transcription, std::span<const Text> readings) {
  Flow flow;
  std::size_t longest_reading = 0;
  for (const Text& line : readings) longest_reading = std::max(longest_reading, line.size());
  std::size_t in_short_lines = 0;
  std::vector<std::size_t> breaks;
  while (!transcription.empty()) {
    const TextView line = transcription.substr(0, transcription.find(U'\n'));
    transcription.remove_prefix(std::min(transcription.size(), line.size() + 1));
    const std::size_t start = flow.text.size();
    for (const TextView word : split_words(line)) (flow.text += word) += U' ';
    if (flow.text.size() == start) continue;
    breaks.insert(breaks.end(), {start, flow.text.size() - 1});
    if (line.size() < longest_reading * 5 / 4) in_short_lines += line.size();
  }
  if (!flow.text.empty()) flow.text.pop_back();
  flow.breaks.resize(flow.text.size() + 1);
  for (const std::size_t at : breaks) flow.breaks[at] = true;
  flow.keeps_lines = 2 * in_short_lines > flow.text.size();
  return flow;
}

bool ends_in_hyphen(TextView line) {
  return line.size() > 1 && TextView(U"-¬\u00AD\u2010\u2E17").find(line.back()) != TextView::npos;
}

struct Match {
  std::size_t start = 0;
  std::size_t end = 0;
  int cost = kNever;
  bool is_unique = true;
};

/// The stretch of the text with the fewest edits from `line` (Sellers, 1980).
Match best_match(TextView line, const Flow& flow, bool starts_in_word) {
  const Text& text = flow.text;
  std::vector<Match> row(text.size() + 1);
  const auto extend = [](Match& to, const Match& from, int cost) {
    if (from.cost + cost < to.cost) to = {from.start, 0, from.cost + cost};
  };
  for (std::size_t at = 0; at <= text.size(); ++at) {
    const bool on_space = at == text.size() || text[at] == U' ';
    row[at] = {at, 0, on_space ? kNever : flow.boundary_cost(at, starts_in_word)};
    if (at > 0) extend(row[at], row[at - 1], kEdit);
  }
  std::vector<Match> before_last;
  for (const char32_t c : line) {
    before_last = row;
    row[0].cost += kEdit;
    for (std::size_t at = 1; at <= text.size(); ++at) {
      row[at].cost += kEdit;
      extend(row[at], before_last[at - 1], text[at - 1] == c ? 0 : kEdit);
      extend(row[at], row[at - 1], kEdit);
    }
  }
  for (std::size_t at = 1; at <= text.size(); ++at) {
    // Running text has no hyphen where the line breaks a word.
    const bool breaks_word = ends_in_hyphen(line) && !flow.between_words(at);
    if (breaks_word && text[at - 1] != U'-') row[at] = before_last[at];
    row[at].end = at;
    row[at].cost += text[at - 1] == U' ' ? kNever : flow.boundary_cost(at, breaks_word);
  }
  row[0].cost = kNever;
  Match best = std::ranges::min(row, {}, &Match::cost);
  best.is_unique = std::ranges::none_of(row, [&](const Match& other) {
    const bool elsewhere = other.end <= best.start || other.start >= best.end;
    return elsewhere && other.cost <= best.cost + kEdit && other.start < other.end &&
           text.compare(other.start, other.end - other.start, text, best.start,
                        best.end - best.start) != 0;
  });
  return best;
}

}  // namespace

std::vector<Passage> align_transcription(std::span<const Text> readings, TextView transcription) {
  const Flow flow = flow_of(transcription, readings);
  std::vector<Match> matches;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    Match match = best_match(readings[i], flow, i > 0 && ends_in_hyphen(readings[i - 1]));
    const bool is_close = match.cost <= kEdit * std::ssize(readings[i]) / 3;
    matches.push_back(is_close && match.start < match.end ? match : Match());
  }

  std::vector<Passage> passages;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const auto [start, end, cost, is_unique] = matches[i];
    Passage& passage = passages.emplace_back(flow.text.substr(start, end - start));
    const auto any_other = [&](const auto& holds) {
      return std::ranges::any_of(matches, [&](const Match& other) {
        return &other != &matches[i] && other.cost < kNever && holds(other);
      });
    };
    // A boundary is sure where the file breaks its line, or where the next line takes over.
    const auto meet = [&](std::size_t left, std::size_t right) {
      return left == right || (left + 1 == right && flow.text[left] == U' ');
    };
    const Match& own = matches[i];
    const bool sure_start =
        flow.breaks[start] || any_other([&](const Match& m) { return meet(m.end, own.start); });
    const bool sure_end =
        flow.breaks[end] || any_other([&](const Match& m) { return meet(own.end, m.start); });
    const auto lacking = std::ssize(passage.text) - std::ssize(readings[i]);
    if (cost >= kNever) {
      passage.doubt = "no passage is like its reading";
    } else if (!is_unique) {
      passage.doubt = "another passage is as like its reading";
    } else if (!sure_start || !sure_end || std::abs(lacking) > 2 + std::ssize(readings[i]) / 15) {
      passage.doubt = "where its passage starts or ends is unsure";
    } else if (!flow.between_words(end) && !ends_in_hyphen(passage.text)) {
      passage.text += U'-';
    }
  }
  return passages;
}

}  // namespace crnn::data
