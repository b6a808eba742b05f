#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <queue>

namespace crnn::app {

/// A priority queue of lines. A line's priority, its worth, may fall while it is in the queue.
class LineQueue {
 public:
  /// A line's worth now. Nothing if it no longer belongs in the queue.
  using Worth = std::function<std::optional<double>(std::size_t line)>;

  explicit LineQueue(Worth worth) : worth_(std::move(worth)) {}

  /// Adds a line. Call it again for a queued line whose worth may have risen.
  void add(std::size_t line);

  /// The line with the highest worth, which stays in the queue. Only lines that reach the top are
  /// re-evaluated (Minoux's lazy greedy rule), and their number is capped so that the call is
  /// always quick.
  std::optional<std::size_t> best();

 private:
  Worth worth_;
  std::priority_queue<std::pair<double, std::size_t>> lines_;
};

}  // namespace crnn::app
