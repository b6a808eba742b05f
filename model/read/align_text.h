#pragma once

#include <vector>

#include "ctc/decode/greedy.h"
#include "data/text/bidi.h"
#include "data/text/charset.h"

namespace crnn::model {

/// The direction in which to lay out typed text. It may be in a script that the model, whose own
/// direction is `usual`, has never seen.
data::Direction direction_of(TextView typed, data::Direction usual);

/// Finds where each character of a known text stands, by CTC's forced alignment. `display` is in
/// display order, and may have characters that the model lacks, and more of them than there are
/// frames. Returns one emission for each character. Their `label` has no meaning.
std::vector<ctc::Emission> align_text(const ctc::Frames& frames, TextView display,
                                      const data::Charset& charset);

}  // namespace crnn::model
