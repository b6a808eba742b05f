// The kernels see the GPU only through a Lane, which loss.cu fills with intrinsics and the tests
// with fibers or threads. A Lane has:
//
//   block(), thread(), threads()   its place; threads() is a multiple of kWarp
//   shuffle(value, source)         `value` of that lane of its warp. All 32 must call it, and it
//                                  does not order memory.
//   barrier()                      waits for the whole block, and orders memory within it
//   shared()                       the block's SharedMemory, uninitialised at first
#pragma once

#include <cstdint>

#include "ctc/cuda/wide.h"

namespace crnn::ctc::cuda {

inline constexpr int kWarp = 32;
inline constexpr int kMaxThreads = 512;
inline constexpr int kMaxWarps = kMaxThreads / kWarp;

struct SharedMemory {
  double partial[kMaxWarps];     // One value per warp, for reduce_block().
  Wide warp_edge[2][kMaxWarps];  // Each warp's last label state, for even and odd frames.
};

// Gives every thread of the block the same result, combined in a fixed order. A T must fit a
// double exactly, and `combine` must be commutative.
template <class Lane, class T, class Combine>
CRNN_DEVICE T reduce_block(Lane& lane, T value, Combine combine) {
  const int in_warp = lane.thread() % kWarp;
  for (int distance = kWarp / 2; distance > 0; distance /= 2) {
    value = combine(value, lane.shuffle(value, in_warp ^ distance));
  }
  if (lane.threads() == kWarp) return value;

  double* partial = lane.shared().partial;
  if (in_warp == 0) partial[lane.thread() / kWarp] = static_cast<double>(value);
  lane.barrier();  // Or a warp could read a partial result before it is written.
  value = static_cast<T>(partial[0]);
  for (int warp = 1; warp < lane.threads() / kWarp; ++warp) {
    value = combine(value, static_cast<T>(partial[warp]));
  }
  lane.barrier();  // Or the next reduction could overwrite one that is still to be read.
  return value;
}

template <class Lane, class T>
CRNN_DEVICE T block_sum(Lane& lane, T value) {
  return reduce_block(lane, value, [](T a, T b) { return a + b; });
}

// Ignores NaN.
template <class Lane>
CRNN_DEVICE float block_max(Lane& lane, float value) {
  return reduce_block(lane, value, [](float a, float b) { return fmaxf(a, b); });
}

template <class Lane>
CRNN_DEVICE bool block_any(Lane& lane, bool value) {
  return block_max(lane, value ? 1.0F : 0.0F) > 0;
}

}  // namespace crnn::ctc::cuda
