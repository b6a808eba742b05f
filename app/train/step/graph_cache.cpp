#include "app/train/step/graph_cache.h"

#include <spdlog/spdlog.h>

#include "app/train/step/graph.h"

namespace crnn::app {

void GraphCache::run(const model::Shape& shape, const std::function<void()>& work) {
  if (!enabled_) return work();
  const auto [entry, is_new] = graphs_.try_emplace(shape);
  if (is_new) return work();
  std::function<void()>& replay = entry->second;
  try {
    if (!replay) replay = capture_graph(work);
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    spdlog::warn(
        "CUDA graph capture failed: {}\n  training goes on without, to the same result but slower",
        message.substr(0, message.find('\n')));
    enabled_ = false;
    return work();
  }
  replay();
}

}  // namespace crnn::app
