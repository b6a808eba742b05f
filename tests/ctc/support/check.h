#pragma once

#include <string>

#include "tests/ctc/support/backend.h"

namespace crnn::ctc::testing {

struct Verdict {
  std::string failure;        // The first thing wrong; empty if nothing is.
  double loss_error = 0;      // The largest, relative to the loss or to 1 if that is more.
  double gradient_error = 0;  // The largest, as a share of the sample's scale.

  std::string summary() const;
};

// A NaN or an infinity is accepted only where the very same is expected.
Verdict compare(const Case& input, const Result& actual, const Result& expected);

// Compares with the reference, then without a gradient, which must not change the loss's bits.
// Bad input must be refused in the way that the back end promises.
Verdict check(Backend& backend, const Case& input);

// Runs the case twice, and in every Layout; all must give the same bits.
Verdict check_same_bits(Backend& backend, const Case& input);

}  // namespace crnn::ctc::testing
