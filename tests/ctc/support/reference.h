// Two fp64 implementations that share nothing with the kernels.
#pragma once

#include "tests/ctc/support/case.h"

namespace crnn::ctc::testing {

// The textbook recursion over 2L + 1 states, in log space.
Result reference(const Case& input);

// Sums over all C^T paths, so only for tiny cases.
Result brute_force(const Case& input);

// What sample n's gradient of (softmax - posterior) is multiplied by.
double scale_of(const Case& input, std::int64_t n);

}  // namespace crnn::ctc::testing
