#include "model/page/finder/drop_capitals.h"

#include <algorithm>

namespace crnn::model {
namespace {

bool starts_beside(const Strip& line, const Strip& capital) {
  const double gap = line.left() - capital.right();
  const double rise = capital.y() - line.baseline.front().y;
  return 1.5 * line.height < capital.height && line.width() > kNarrowWidth * line.height &&
         gap > -capital.width() / 2 && gap < 1.5 * line.height && rise > -line.height / 2 &&
         rise < 0.85 * capital.height - line.height / 2;
}

}  // namespace

std::vector<Strip> join_drop_capitals(std::vector<Strip> lines) {
  for (Strip& capital : lines) {
    if (capital.width() > 1.3 * capital.height) continue;
    std::vector<Strip*> beside;
    for (Strip& line : lines) {
      if (starts_beside(line, capital)) beside.push_back(&line);
    }
    if (beside.size() < 2) continue;
    Strip& first = *std::ranges::min(beside, {}, &Strip::y);
    first.lines.insert(first.lines.begin(), capital.lines.begin(), capital.lines.end());
    capital.lines.clear();
  }
  std::erase_if(lines, [](const Strip& line) { return line.lines.empty(); });
  return lines;
}

}  // namespace crnn::model
