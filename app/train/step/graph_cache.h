#pragma once

#include <functional>
#include <map>

#include "model/weights.h"

namespace crnn::app {

/// Runs the same work again and again as one CUDA graph for each shape. These networks' kernels are
/// so short that launching them one by one takes longer than running them.
class GraphCache {
 public:
  explicit GraphCache(bool enabled) : enabled_(enabled) {}

  /// A shape's first call runs `work`, which lets cuDNN choose its kernels. The second captures it,
  /// and the later ones only replay. If a capture fails it warns, and `work` always runs from then.
  void run(const model::Shape& shape, const std::function<void()>& work);

 private:
  bool enabled_;
  std::map<model::Shape, std::function<void()>> graphs_;  ///< Empty until a shape's second call.
};

}  // namespace crnn::app
