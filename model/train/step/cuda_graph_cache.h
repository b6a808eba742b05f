#pragma once

#include <functional>
#include <map>

#include "data/system/log.h"
#include "model/graph/weights.h"

namespace crnn::model {

/// Caches one CUDA graph for each input shape of some repeated work. These networks' kernels are so
/// short that launching them one by one takes longer than running them.
class CudaGraphCache {
 public:
  CudaGraphCache(bool enabled, Log log) : enabled_(enabled), log_(std::move(log)) {}

  /// The first call with a shape runs `work` directly, which lets cuDNN choose its kernels. The
  /// second captures a graph, and later ones only replay it. If a capture fails, this warns and
  /// runs `work` directly from then on.
  void run(const Shape& shape, const std::function<void()>& work);

 private:
  bool enabled_;
  Log log_;
  std::map<Shape, std::function<void()>> graphs_;  ///< Empty until a shape's second call.
};

}  // namespace crnn::model
