#include "app/review/line_queue.h"

namespace crnn::app {

void LineQueue::add(std::size_t line) {
  if (const std::optional<double> worth = worth_(line)) lines_.emplace(*worth, line);
}

std::optional<std::size_t> LineQueue::best() {
  constexpr int kMostWeighings = 2000;
  std::optional<std::pair<double, std::size_t>> found;
  for (int weighings = 0; !lines_.empty() && weighings < kMostWeighings;) {
    if (found && *found >= lines_.top()) break;
    const std::size_t line = lines_.top().second;
    lines_.pop();
    const std::optional<double> worth = worth_(line);
    if (!worth) continue;
    ++weighings;
    lines_.emplace(*worth, line);
    found = std::max(found, std::optional(std::pair(*worth, line)));
  }
  return found ? std::optional(found->second) : std::nullopt;
}

}  // namespace crnn::app
