#include "data/text/edits.h"

#include <algorithm>
#include <numeric>

namespace crnn {

std::vector<Edit> find_edits(TextView label, TextView prediction) {
  // [label prefix, prediction prefix]
  std::vector distance(label.size() + 1, std::vector<int>(prediction.size() + 1));
  const auto by_pairing = [&](std::size_t i, std::size_t j) {
    return distance[i - 1][j - 1] + (label[i - 1] == prediction[j - 1] ? 0 : 1);
  };
  std::iota(distance[0].begin(), distance[0].end(), 0);
  for (std::size_t i = 1; i <= label.size(); ++i) {
    distance[i][0] = static_cast<int>(i);
    for (std::size_t j = 1; j <= prediction.size(); ++j) {
      distance[i][j] = std::min({by_pairing(i, j), distance[i - 1][j] + 1, distance[i][j - 1] + 1});
    }
  }

  std::vector<Edit> edits;
  for (std::size_t i = label.size(), j = prediction.size(); i > 0 || j > 0;) {
    if (i > 0 && j > 0 && distance[i][j] == by_pairing(i, j)) {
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

}  // namespace crnn
