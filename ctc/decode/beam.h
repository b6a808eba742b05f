#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "ctc/decode/frames.h"

namespace crnn::ctc {

/// What is known of a text apart from its image, as a score in nats. kImpossible forbids.
struct Prior {
  /// For the last of `labels`, given those before it.
  std::function<double(std::span<const int> labels)> extend = [](auto) { return 0.0; };
  /// For the line's ending after `labels`. It must allow an empty line.
  std::function<double(std::span<const int> labels)> finish = [](auto) { return 0.0; };
  /// How many earlier labels those two need. They may be given no more, which keeps the search
  /// linear.
  std::size_t memory = SIZE_MAX;
};

struct BeamOptions {
  int width = 16;
  /// A class that lies this many nats under its frame's best starts no new label there.
  double cutoff = 12;
};

struct Hypothesis {
  std::vector<int> labels;
  double log_probability = 0;  ///< Over the alignments that stayed in the beam.
  double score = 0;            ///< That plus the prior.
};

/// CTC prefix beam search. Gives the lines that `prior` allows, best first, and at least one.
std::vector<Hypothesis> beam_search(const Frames& frames, const BeamOptions& options,
                                    const Prior& prior = {.memory = 0});

}  // namespace crnn::ctc
