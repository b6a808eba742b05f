#include "data/page/transcription.h"

#include <algorithm>
#include <climits>

namespace crnn::data {
namespace {

// The costs of an alignment. An edit costs 2, so that a line boundary can cost half an edit.
constexpr int kEdit = 2;
constexpr int kNever = INT_MAX / 4;

/// Folds away the usual differences between OCR output and an edited text: case (as in small
/// capitals), the long s, and the kinds of hyphen and apostrophe. The length does not change.
Text folded(TextView text) {
  Text result;
  for (const char32_t c : text) {
    const auto is_any = [c](TextView kinds) { return kinds.find(c) != TextView::npos; };
    result += is_any(U"¬\u00AD\u2010\u2011\u2E17") ? U'-'
              : is_any(U"’ʼ")                      ? U'\''
              : c == U'ſ'                          ? U's'
                                                   : to_lower({&c, 1}).front();
  }
  return result;
}

/// The transcription on one line, with single spaces.
struct Flow {
  Text typed;
  Text text;  ///< `typed` after `folded`.
  /// [text.size() + 1]: whether a line of the file ends or starts there.
  std::vector<bool> breaks;
  bool keeps_lines = false;  ///< Whether the file's line breaks are those of the page.

  bool between_words(std::size_t at) const {
    return at == 0 || at == text.size() || text[at] == U' ' || text[at - 1] == U' ';
  }
  int boundary_cost(std::size_t at, bool hyphenated) const {
    if (breaks[at]) return 0;
    if (keeps_lines) return between_words(at) ? 4 * kEdit : kNever;
    return between_words(at) || hyphenated ? 1 : kNever;
  }
};

Flow flow_of(TextView transcription) {
  Flow flow;
  std::vector<std::size_t> breaks;
  while (!transcription.empty()) {
    const TextView line = transcription.substr(0, transcription.find(U'\n'));
    transcription.remove_prefix(std::min(transcription.size(), line.size() + 1));
    const Text words = single_spaced(line);
    if (words.empty()) continue;
    if (!flow.typed.empty()) flow.typed += U' ';
    breaks.insert(breaks.end(), {flow.typed.size(), flow.typed.size() + words.size()});
    flow.typed += words;
  }
  flow.text = folded(flow.typed);
  flow.breaks.resize(flow.text.size() + 1);
  for (const std::size_t at : breaks) flow.breaks[at] = true;
  return flow;
}

bool ends_in_hyphen(TextView folded_line) {
  return folded_line.size() > 1 && folded_line.back() == U'-';
}

struct Match {
  std::size_t start = 0;
  std::size_t end = 0;
  int cost = kNever;
  bool is_unique = true;

  bool exists() const { return cost < kNever; }
};

/// Finds the substring of the text with the least edit distance from `line` (Sellers, 1980).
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
    const bool breaks_word = ends_in_hyphen(line) && !flow.between_words(at) && text[at] != U'-';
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

std::vector<Match> match_lines(std::span<const Text> lines, const Flow& flow) {
  std::vector<Match> matches;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Match match = best_match(lines[i], flow, i > 0 && ends_in_hyphen(lines[i - 1]));
    const bool is_close = match.cost <= kEdit * std::ssize(lines[i]) / 3;
    matches.push_back(is_close && match.start < match.end ? match : Match());
  }
  return matches;
}

bool is_whole_line(const Match& match, const Flow& flow) {
  return match.exists() && flow.breaks[match.start] && flow.breaks[match.end];
}

/// A transcription may be wrapped at its own width, or have a line for each paragraph. The short
/// speeches of a dialogue are then whole lines all the same, so the long lines are asked too.
bool has_the_lines_of(std::span<const Match> matches, const Flow& flow) {
  const auto are_mostly_whole = [&](std::size_t shortest) {
    int count = 0;
    int whole = 0;
    for (const Match& match : matches) {
      if (!match.exists() || match.end - match.start < shortest) continue;
      ++count;
      whole += is_whole_line(match, flow) ? 1 : 0;
    }
    return whole > 0 && 2 * whole >= count;
  };
  std::size_t longest = 0;
  for (const Match& match : matches) longest = std::max(longest, match.end - match.start);
  return are_mostly_whole(0) && are_mostly_whole(longest * 7 / 10);
}

/// Why `own`, the match of `line`, cannot serve as its label. Null if it can.
const char* doubt_about(const Match& own, TextView line, std::span<const Match> all,
                        const Flow& flow) {
  constexpr std::size_t kSureEdge = 4;
  if (!own.exists()) return "no passage is like its reading";
  if (!own.is_unique) return "another passage is as like its reading";
  if (flow.keeps_lines && !is_whole_line(own, flow)) return "the text has it in a longer line";

  // A boundary is certain if the file has a line break there, if another line's match meets it, or
  // if it is between words and the letters beside it were read exactly as they are written.
  const auto meet = [&](std::size_t left, std::size_t right) {
    return left == right || (left + 1 == right && flow.text[left] == U' ');
  };
  const TextView passage = TextView(flow.text).substr(own.start, own.end - own.start);
  const std::size_t edge = std::min(kSureEdge, passage.size());
  bool sure_start = flow.breaks[own.start] ||
                    (flow.between_words(own.start) && line.starts_with(passage.substr(0, edge)));
  bool sure_end = flow.breaks[own.end] || (flow.between_words(own.end) &&
                                           line.ends_with(passage.substr(passage.size() - edge)));
  for (const Match& other : all) {
    sure_start |= other.exists() && meet(other.end, own.start);
    sure_end |= other.exists() && meet(own.end, other.start);
  }
  const bool fits = std::abs(std::ssize(passage) - std::ssize(line)) <= 2 + std::ssize(line) / 15;
  return sure_start && sure_end && fits ? nullptr : "where its passage starts or ends is unsure";
}

}  // namespace

Text single_spaced(TextView text) {
  Text words;
  for (const TextView word : split_words(text)) (words += words.empty() ? U"" : U" ") += word;
  return words;
}

std::vector<Passage> align_transcription(std::span<const Text> readings, TextView transcription) {
  std::vector<Text> lines(readings.size());
  std::ranges::transform(readings, lines.begin(), folded);
  Flow flow = flow_of(transcription);
  std::vector<Match> matches = match_lines(lines, flow);
  if (has_the_lines_of(matches, flow)) {
    flow.keeps_lines = true;
    matches = match_lines(lines, flow);
  }

  std::vector<Passage> passages;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const Match& match = matches[i];
    Passage& passage =
        passages.emplace_back(flow.typed.substr(match.start, match.end - match.start),
                              doubt_about(match, lines[i], matches, flow));
    if (passage.doubt == nullptr && !flow.between_words(match.end) &&
        flow.text[match.end - 1] != U'-') {
      passage.text += U'-';
    }
  }
  return passages;
}

}  // namespace crnn::data
