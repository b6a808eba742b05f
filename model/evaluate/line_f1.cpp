#include "model/evaluate/line_f1.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace crnn::model {

void LineCounts::add(std::span<const data::Box> true_lines,
                     std::span<const data::Box> found_lines) {
  std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < true_lines.size(); ++i) {
    for (std::size_t k = 0; k < found_lines.size(); ++k) {
      const data::Box& a = true_lines[i];
      const data::Box& b = found_lines[k];
      const data::Box common = data::intersection_of(a, b);
      if (common.empty() || common.width < 0.8 * data::union_of(a, b).width ||
          2 * common.height < std::min(a.height, b.height))
        continue;
      pairs.emplace_back(data::overlap_of(a, b), i, k);
    }
  }
  std::ranges::sort(pairs, std::greater());
  std::vector<bool> true_taken(true_lines.size());
  std::vector<bool> found_taken(found_lines.size());
  for (const auto& [overlap, i, k] : pairs) {
    if (true_taken[i] || found_taken[k]) continue;
    true_taken[i] = found_taken[k] = true;
    ++matched;
  }
  truths += true_lines.size();
  found += found_lines.size();
}

void LineCounts::add(const LineCounts& other) {
  truths += other.truths;
  found += other.found;
  matched += other.matched;
}

}  // namespace crnn::model
