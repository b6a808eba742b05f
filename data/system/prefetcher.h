#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace crnn::data {

/// Gives `make(first)`, `make(first + 1)` and so on, in order, computed ahead on worker threads. An
/// exception from `make` is rethrown by the call to `next()` for that index.
template <typename Item>
class Prefetcher {
 public:
  struct Options {
    int workers = 1;
    std::size_t lookahead = 4;
    std::uint64_t first = 0;
    std::uint64_t end = UINT64_MAX;
  };

  Prefetcher(std::function<Item(std::uint64_t)> make, Options options)
      : make_(std::move(make)), options_(options), next_to_start_(options.first) {
    for (int i = 0; i < options.workers; ++i) {
      workers_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    }
  }

  /// Must not be called for `end` or beyond.
  Item next() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !started_.empty(); });
    std::future<Item> item = std::move(started_.front());
    started_.pop_front();
    lock.unlock();
    changed_.notify_all();
    return item.get();
  }

 private:
  void work(const std::stop_token& stop) {
    const auto has_work = [&] {
      return next_to_start_ < options_.end && started_.size() < options_.lookahead;
    };
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, has_work) && !stop.stop_requested()) {
      std::packaged_task<Item()> task([this, index = next_to_start_++] { return make_(index); });
      started_.push_back(task.get_future());
      lock.unlock();
      changed_.notify_all();
      task();
      lock.lock();
    }
  }

  std::function<Item(std::uint64_t)> make_;
  Options options_;
  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::uint64_t next_to_start_;
  std::deque<std::future<Item>> started_;
  // Last, so that they are joined before the other members are destroyed.
  std::vector<std::jthread> workers_;
};

/// `make(i)` for each i in [0, count), computed on `workers` threads.
template <typename Make>
auto parallel_map(std::size_t count, int workers, Make make) {
  using Item = decltype(make(std::size_t{}));
  Prefetcher<Item> items(make, {.workers = workers, .lookahead = 256, .end = count});
  std::vector<Item> results;
  results.reserve(count);
  while (results.size() < count) results.push_back(items.next());
  return results;
}

}  // namespace crnn::data
