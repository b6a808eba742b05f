#include "model/train/step/cuda_graph_cache.h"

#include "model/train/step/cuda_graph.h"

namespace crnn::model {

void CudaGraphCache::run(const Shape& shape, const std::function<void()>& work) {
  if (!enabled_) return work();
  const auto [entry, is_new] = graphs_.try_emplace(shape);
  if (is_new) return work();
  std::function<void()>& replay = entry->second;
  try {
    if (!replay) replay = capture_graph(work);
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    log_.warn(
        "CUDA graph capture failed: {}\n  training goes on without, to the same result but slower",
        message.substr(0, message.find('\n')));
    enabled_ = false;
    return work();
  }
  replay();
}

}  // namespace crnn::model
