#include "data/text/edits.h"

namespace crnn::data {

std::vector<Edit> find_edits(TextView label, TextView prediction) {
  std::vector<std::vector<int>> distance;  // [label prefix, prediction prefix]
  prefix_distances(label, prediction,
                   [&](const auto& row) { distance.emplace_back(row.begin(), row.end()); });

  std::vector<Edit> edits;
  for (std::size_t i = label.size(), j = prediction.size(); i > 0 || j > 0;) {
    if (i > 0 && j > 0 &&
        distance[i][j] == distance[i - 1][j - 1] + (label[i - 1] == prediction[j - 1] ? 0 : 1)) {
      if (label[--i] != prediction[--j]) edits.push_back({i, j});
    } else if (i > 0 && distance[i][j] == distance[i - 1][j] + 1) {
      edits.push_back({--i, {}});
    } else {
      edits.push_back({{}, --j});
    }
  }
  std::ranges::reverse(edits);
  return edits;
}

std::vector<std::optional<std::size_t>> align_positions(TextView from, TextView to) {
  std::vector<bool> deleted(from.size());
  std::vector<bool> inserted(to.size());
  for (const auto& [in_from, in_to] : find_edits(from, to)) {
    if (!in_to) deleted[*in_from] = true;
    if (!in_from) inserted[*in_to] = true;
  }
  std::vector<std::optional<std::size_t>> positions(from.size());
  for (std::size_t i = 0, next = 0; i < from.size(); ++i) {
    if (deleted[i]) continue;
    while (inserted[next]) ++next;
    positions[i] = next++;
  }
  return positions;
}

}  // namespace crnn::data
