#pragma once

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "data/text/unicode.h"

// Levenshtein distance, and the edits that make it up.

namespace crnn::data {

/// Returns the edit distances from `a` to each prefix of `b`. Calls `on_row` with that row for each
/// prefix of `a`, starting with the empty one.
template <typename Sequence>
std::vector<std::size_t> prefix_distances(const Sequence& a, const Sequence& b, auto on_row) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  on_row(row);
  for (const auto& item : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t best = std::min({diagonal + (item != b[j]), row[j] + 1, row[j + 1] + 1});
      diagonal = row[j + 1];
      row[j + 1] = best;
    }
    on_row(row);
  }
  return row;
}

template <typename Sequence>
std::size_t edit_distance(const Sequence& a, const Sequence& b) {
  return prefix_distances(a, b, [](const auto&) {}).back();
}

/// One edit of a minimal alignment of a label and a prediction, as positions in the two. It is a
/// substitution if both are set, a deletion if only `label` is, and otherwise an insertion.
struct Edit {
  std::optional<std::size_t> label;
  std::optional<std::size_t> prediction;
};

std::vector<Edit> find_edits(TextView label, TextView prediction);

/// For each character of `from`, its position in `to` under those edits, or nothing if it is
/// deleted.
std::vector<std::optional<std::size_t>> align_positions(TextView from, TextView to);

}  // namespace crnn::data
