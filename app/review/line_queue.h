#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <queue>

namespace crnn::app {

/// Lines by their worth, which may fall while they wait.
class LineQueue {
 public:
  /// A line's worth now. Nothing if it no longer belongs in the queue.
  using Worth = std::function<std::optional<double>(std::size_t line)>;

  explicit LineQueue(Worth worth) : worth_(std::move(worth)) {}

  /// Also for a line that is in the queue, if its worth may have risen.
  void add(std::size_t line);

  /// The line of most worth, which stays in the queue. Only lines that come to the top are weighed
  /// again (Minoux's lazy greedy rule), and only so many that the answer is always quick.
  std::optional<std::size_t> best();

 private:
  Worth worth_;
  std::priority_queue<std::pair<double, std::size_t>> lines_;
};

}  // namespace crnn::app
