// One input to the loss. Nothing in this folder needs a library, so that the GPU check can use it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "ctc/problem.h"

namespace crnn::ctc::testing {

using Target = std::vector<std::int64_t>;

// How a case is laid out in memory. None of it may change the result.
struct Layout {
  bool batch_first = false;
  bool concatenated = false;
  bool int32 = false;
  std::int64_t row_gap = 0;  // Unused elements after each frame's classes.
};

struct Case {
  std::int64_t frames = 0;
  std::int64_t classes = 1;
  std::vector<float> logits;  // [T, N, C]; rounded to `type` before use
  std::vector<Target> targets;
  std::vector<std::int64_t> input_lengths;
  std::vector<std::int64_t> target_lengths;
  std::vector<float> upstream;  // [N]; a reduced loss takes the first
  Scalar type = Scalar::fp32;
  std::int64_t blank = 0;
  Reduction reduction = Reduction::none;
  bool zero_infinity = false;
  Layout layout;

  std::optional<double> known_loss;  // Of sample 0, from outside our reference.
  double gradient_tolerance = 2e-5;  // As a share of the sample's scale.
  // For bad input: part of the message on the host, and each sample's status on a device.
  std::string refusal;
  std::vector<Status> device_status;

  std::int64_t batch() const { return static_cast<std::int64_t>(targets.size()); }
  std::int64_t index(std::int64_t t, std::int64_t n, std::int64_t c) const {
    return (t * batch() + n) * classes + c;
  }
  float& logit(std::int64_t t, std::int64_t n, std::int64_t c) { return logits[index(t, n, c)]; }
};

struct Result {
  std::vector<double> losses;  // [N]
  std::vector<Status> status;  // [N]
  double reduced = 0;
  std::vector<double> gradient;  // [T, N, C]
};

// Normal logits with deviation `sigma`, full input lengths and an upstream gradient of 1.
Case make_case(std::int64_t frames, std::int64_t classes, std::vector<Target> targets,
               float sigma = 1, unsigned seed = 1);

// Labels from 1 to classes - 1.
Target random_target(std::int64_t length, std::int64_t classes, unsigned seed = 1);

// Adds `amount` to one class in every frame of every sample.
void boost(Case& input, std::int64_t c, float amount);

// What a logit becomes when it is stored as `type`.
float rounded(float value, Scalar type);

}  // namespace crnn::ctc::testing
