// The work on one sample, compiled once per instruction set.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "ctc/arena.h"
#include "ctc/sample.h"

namespace crnn::ctc::cpu {

inline constexpr std::int64_t kMaxLanes = 16;

constexpr std::int64_t round_up(std::int64_t count, std::int64_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

// A lattice row has L + 1 pairs: pair i is the blank before label i, and label i itself. The last
// pair's label does not exist. Rows are padded to whole vectors.
constexpr std::int64_t row_width(std::int64_t length) {
  return round_up(length + 1, kMaxLanes);
}

// The pairs [begin, end) that an alignment can be in at frame t, widened to whole vectors.
struct Band {
  std::int64_t begin;
  std::int64_t end;

  Band(const Sample& sample, std::int64_t t, std::int64_t lanes)
      : begin(std::max<std::int64_t>(0, sample.length - sample.frames + t) / lanes * lanes),
        end(round_up(std::min(t, sample.length) + 1, lanes)) {}
};

struct FramePosterior {
  float blank;          // All blank states together.
  float inverse_total;  // Normalises `blank` and the frame's label posteriors.
};

// One sample's input and its part of the workspace. W is row_width(L).
struct SampleView {
  Sample sample;
  Scalar type;
  std::int64_t classes;
  std::int64_t blank;
  const std::byte* logits;
  std::int64_t frame_bytes;
  const std::int64_t* labels;  // [W], padded with the blank
  Softmax* softmax;            // [T]
  bool with_gradient;
  FramePosterior* frame_posteriors;  // [T], with_gradient only
  float* label_posteriors;           // [T, W] within the band, with_gradient only
};

// An array of wide numbers, split so that vectors load straight from it.
struct WideArray {
  float* mantissa;
  float* exponent;

  WideArray operator+(std::int64_t offset) const { return {mantissa + offset, exponent + offset}; }
};

// One thread's temporaries, enough for any sample of the problem.
struct Scratch {
  float* rows;                // [2, C]: frames of 16-bit logits, widened
  float* skip_penalty;        // [W + 1]: -inf where label i repeats label i - 1, else 0
  WideArray blanks;           // [-1, W]: the current frame's states, with a zero on either side
  WideArray labels;           // the same
  WideArray blank_emissions;  // [T]
  WideArray label_emissions;  // [T, W]
  WideArray blank_alphas;     // [T, W], with_gradient only
  WideArray label_alphas;     // the same

  Scratch(const Problem& problem, Arena& arena) {
    const std::int64_t width = row_width(problem.label_capacity());
    const std::int64_t cells = problem.frames * width;
    const auto take_wide = [&](std::int64_t count) {
      return WideArray{arena.take<float>(count), arena.take<float>(count)};
    };
    rows = arena.take<float>(2 * problem.classes);
    skip_penalty = arena.take<float>(width + 1);
    blanks = take_wide(kMaxLanes + width + 1);
    labels = take_wide(kMaxLanes + width + 1);
    if (blanks.mantissa != nullptr) {
      blanks = blanks + kMaxLanes;
      labels = labels + kMaxLanes;
    }
    blank_emissions = take_wide(problem.frames);
    label_emissions = take_wide(cells);
    blank_alphas = take_wide(problem.with_gradient ? cells : 0);
    label_alphas = take_wide(problem.with_gradient ? cells : 0);
  }
};

struct Kernels {
  const char* instruction_set;
  // Returns the log-likelihood, or NaN if a frame has no softmax.
  double (*forward)(const SampleView& view, const Scratch& scratch);
  // Writes scale * (softmax - posterior) to the sample's frames. `rows` is room for 2 C floats.
  void (*backward)(SampleView view, float scale, std::byte* gradient, std::int64_t frame_bytes,
                   float* rows);
};

// Those that this processor can run, fastest first; never empty.
const std::vector<Kernels>& available_kernels();

}  // namespace crnn::ctc::cpu
