#pragma once

#include "ctc/decode/frames.h"

namespace crnn::ctc {

/// The probability of `labels` over all their alignments, or 0 where a float could not hold it.
/// Unlike the loss, it needs memory for one frame alone.
double probability(const Frames& frames, std::span<const int> labels);

}  // namespace crnn::ctc
