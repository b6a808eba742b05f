// The cases that every back end must pass.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tests/ctc/support/case.h"

namespace crnn::ctc::testing {

enum class Size {
  small,   // Even a thread per lane can run it.
  medium,  // In the default suite.
  large,   // Only in the full suite and the GPU check.
};

struct NamedCase {
  std::string name;
  Size size;
  std::function<Case()> make;
};

std::vector<NamedCase> all_cases();

// Unequal lengths and upstream gradients, with repeats, an empty and an infeasible target.
Case ragged_batch();

// Many occurrences of few labels, whose sum depends on the order in which they are added.
Case repetitive_batch();

// Rows of many 16-byte chunks, aligned and not, in each type.
std::vector<NamedCase> wide_row_cases();

// The parts of all_cases(), one to a file.
void add_numeric_cases(std::vector<NamedCase>& cases);
void add_fault_cases(std::vector<NamedCase>& cases);

}  // namespace crnn::ctc::testing
