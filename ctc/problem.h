// A CTC call as plain pointers, the same for every device.
// T is the number of frames, N the batch size, C the number of classes and L a target's length.
#pragma once

#include <cstdint>

#include "ctc/portable.h"
#include "ctc/reduction.h"
#include "ctc/status.h"

namespace crnn::ctc {

enum class Scalar { fp32, bf16, fp16 };

constexpr std::int64_t bytes_of(Scalar type) {
  return type == Scalar::fp32 ? 4 : 2;
}

// Where a [T, N, C] tensor keeps its rows, in elements. The classes of a row are adjacent.
struct Strides {
  std::int64_t frame = 0;
  std::int64_t sample = 0;

  CRNN_HOST_DEVICE std::int64_t row(std::int64_t t, std::int64_t n) const {
    return t * frame + n * sample;
  }
};

// A contiguous array of int32 or int64.
struct Integers {
  const void* data = nullptr;
  bool is_64_bit = true;

  CRNN_HOST_DEVICE std::int64_t operator[](std::int64_t i) const {
    return is_64_bit ? static_cast<const std::int64_t*>(data)[i]
                     : static_cast<const std::int32_t*>(data)[i];
  }
};

struct Problem {
  std::int64_t frames = 0;
  std::int64_t batch = 0;
  std::int64_t classes = 0;

  const void* logits = nullptr;  // [T, N, C]
  Scalar type = Scalar::fp32;
  Strides strides;

  Integers targets;  // [N, target_extent], or [target_extent] when concatenated
  std::int64_t target_extent = 0;
  bool concatenated = false;
  Integers input_lengths;   // [N]
  Integers target_lengths;  // [N]
  // A bound on target_lengths, which sizes the workspace. target_extent is always one.
  std::int64_t max_target_length = 0;

  std::int64_t blank = 0;
  Reduction reduction = Reduction::mean;
  bool zero_infinity = false;
  bool with_gradient = true;  // Whether forward() prepares for backward().

  // The longest target that needs room: one longer than T is infeasible whatever it spells.
  CRNN_HOST_DEVICE std::int64_t label_capacity() const {
    return max_target_length < frames ? max_target_length : frames;
  }
};

struct Outputs {
  float* losses = nullptr;   // [N]
  Status* status = nullptr;  // [N]
  float* reduced = nullptr;  // One value; unused under Reduction::none.
};

struct Gradients {
  const float* upstream = nullptr;  // [N] under Reduction::none, else one value
  void* logits = nullptr;           // [T, N, C] of the logits' type; every element is written
  Strides strides;
};

// These throw std::invalid_argument. Only check_labels() follows pointers: it reads the targets
// and lengths, which must be in host memory.
void check_sizes(const Problem& problem);
void check_backward(const Problem& problem);
void check_labels(const Problem& problem);

}  // namespace crnn::ctc
