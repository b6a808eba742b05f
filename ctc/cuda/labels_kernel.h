// A block per sample checks its lengths and labels and copies them to the workspace. No later
// kernel reads the caller's, so none can index with a bad one.
#pragma once

#include "ctc/cuda/lane.h"
#include "ctc/cuda/workspace.h"

namespace crnn::ctc::cuda {

struct LabelsKernel {
  Problem problem;
  Workspace workspace;

  template <class Lane>
  CRNN_DEVICE void operator()(Lane& lane) const {
    const std::int64_t n = lane.block();
    const Sample sample = check(lane, n);
    if (lane.thread() == 0) workspace.samples[n] = sample;
    if (!problem.with_gradient) return;
    lane.barrier();  // Or the search could read labels that other threads are still copying.
    chain_occurrences(lane, n, sample.length);
  }

  CRNN_DEVICE bool fits(std::int64_t length) const {
    return length >= 0 && length <= problem.target_extent && length <= problem.max_target_length;
  }

  // Where target n starts, or -1. Among concatenated targets one bad length misplaces them all.
  template <class Lane>
  CRNN_DEVICE std::int64_t find_start(Lane& lane, std::int64_t n) const {
    if (!problem.concatenated) {
      return fits(problem.target_lengths[n]) ? n * problem.target_extent : -1;
    }
    std::int64_t before = 0;
    std::int64_t total = 0;
    for (std::int64_t other = lane.thread(); other < problem.batch; other += lane.threads()) {
      const std::int64_t length = problem.target_lengths[other];
      // A bad length counts as too many, so that the total cannot come out right.
      const std::int64_t counted = fits(length) ? length : problem.target_extent + 1;
      total += counted;
      if (other < n) before += counted;
    }
    before = block_sum(lane, before);
    return block_sum(lane, total) == problem.target_extent ? before : -1;
  }

  template <class Lane>
  CRNN_DEVICE Sample check(Lane& lane, std::int64_t n) const {
    const std::int64_t start = find_start(lane, n);
    const std::int64_t frames = problem.input_lengths[n];
    if (start < 0 || frames < 0 || frames > problem.frames) return {0, 0, Status::bad_length};

    const std::int64_t length = problem.target_lengths[n];
    const Sample sample = admit(frames, length);
    std::int64_t* labels = workspace.labels + n * workspace.width;
    bool bad = false;
    for (std::int64_t i = lane.thread(); i < length; i += lane.threads()) {
      const std::int64_t label = problem.targets[start + i];
      bad = bad || label < 0 || label >= problem.classes || label == problem.blank;
      if (i < sample.length) labels[i] = label;
    }
    if (lane.thread() == 0) labels[sample.length] = problem.blank;
    return block_any(lane, bad) ? Sample{0, 0, Status::bad_label} : sample;
  }

  template <class Lane>
  CRNN_DEVICE void chain_occurrences(Lane& lane, std::int64_t n, std::int64_t length) const {
    const std::int64_t* labels = workspace.labels + n * workspace.width;
    for (std::int64_t i = lane.thread(); i < length; i += lane.threads()) {
      const std::int64_t label = labels[i];
      Occurrence occurrence{length, true};
      // No early exit: a warp then reads one address at a time, and the loads can overlap.
      for (std::int64_t other = length - 1; other >= 0; --other) {
        const bool same = labels[other] == label;
        if (same && other > i) occurrence.next = other;
        if (same && other < i) occurrence.is_first = false;
      }
      workspace.occurrences[n * workspace.width + i] = occurrence;
    }
  }
};

}  // namespace crnn::ctc::cuda
