#pragma once

#include <functional>

namespace crnn::model {

/// Records the kernels that `work` launches on LibTorch's current stream, without running them.
/// Gives a function that queues them all in one launch, on the same memory. Throws if `work` does
/// something that a graph cannot hold, such as waiting for the device.
///
/// All graphs use one memory pool for their temporaries, so `work` must leave its results in
/// tensors that existed before the capture. The tests' stand-in device replaces cuda_graph.cpp.
std::function<void()> capture_graph(const std::function<void()>& work);

}  // namespace crnn::model
