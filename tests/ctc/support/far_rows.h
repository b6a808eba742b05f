#pragma once

#include "tests/ctc/support/check.h"

namespace crnn::ctc::testing {

// Runs a small case with its frames, and then its samples, so far apart that the offsets of the
// logits and the gradient pass 2^31 elements and 2^32 bytes. On a GPU it takes 4 GiB.
Verdict check_far_rows(Backend& backend);

}  // namespace crnn::ctc::testing
