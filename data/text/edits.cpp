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

}  // namespace crnn::data
