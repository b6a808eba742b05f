#pragma once

#include <vector>

#include "ctc/decode/frames.h"
#include "ctc/decode/greedy.h"

namespace crnn::ctc {

/// Places `labels` by the most likely path that spells them, which must exist.
std::vector<Emission> align(const Frames& frames, std::span<const int> labels);

}  // namespace crnn::ctc
