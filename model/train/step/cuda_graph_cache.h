#pragma once

#include <functional>
#include <map>

#include "data/system/log.h"
#include "model/graph/weights.h"

namespace crnn::model {

/// Runs the same work again and again as one CUDA graph for each shape. These networks' kernels are
/// so short that launching them one by one takes longer than running them.
class CudaGraphCache {
 public:
  CudaGraphCache(bool enabled, Log log) : enabled_(enabled), log_(std::move(log)) {}

  /// A shape's first call runs `work`, which lets cuDNN choose its kernels. The second captures it,
  /// and the later ones only replay. If a capture fails it warns, and `work` always runs from then.
  void run(const Shape& shape, const std::function<void()>& work);

 private:
  bool enabled_;
  Log log_;
  std::map<Shape, std::function<void()>> graphs_;  ///< Empty until a shape's second call.
};

}  // namespace crnn::model
