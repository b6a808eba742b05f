#include "ctc/problem.h"

#include <algorithm>
#include <stdexcept>
#include <string>

namespace crnn::ctc {
namespace {

using std::to_string;

[[noreturn]] void refuse(const std::string& reason) {
  throw std::invalid_argument("CTC loss: " + reason);
}

void check_length(const char* name, std::int64_t n, std::int64_t length, std::int64_t limit) {
  if (length >= 0 && length <= limit) return;
  refuse(std::string(name) + "[" + to_string(n) + "] is " + to_string(length) + ", outside 0 to " +
         to_string(limit));
}

void check_lengths(const Problem& problem) {
  const std::int64_t longest = std::min(problem.target_extent, problem.max_target_length);
  std::int64_t total = 0;
  for (std::int64_t n = 0; n < problem.batch; ++n) {
    check_length("input_lengths", n, problem.input_lengths[n], problem.frames);
    check_length("target_lengths", n, problem.target_lengths[n], longest);
    total += problem.target_lengths[n];
  }
  if (problem.concatenated && total != problem.target_extent) {
    refuse("target_lengths add up to " + to_string(total) + ", but the concatenated targets hold " +
           to_string(problem.target_extent) + " labels");
  }
}

}  // namespace

void check_sizes(const Problem& problem) {
  if (problem.frames < 0 || problem.batch < 0 || problem.classes < 1) {
    refuse("the logits have " + to_string(problem.frames) + " frames, " + to_string(problem.batch) +
           " samples and " + to_string(problem.classes) + " classes");
  }
  if (problem.blank < 0 || problem.blank >= problem.classes) {
    refuse("blank is " + to_string(problem.blank) + ", outside 0 to " +
           to_string(problem.classes - 1));
  }
  if (problem.target_extent < 0 || problem.max_target_length < 0) {
    refuse("target_extent (" + to_string(problem.target_extent) + ") and max_target_length (" +
           to_string(problem.max_target_length) + ") must not be negative");
  }
}

void check_backward(const Problem& problem) {
  check_sizes(problem);
  if (!problem.with_gradient) refuse("backward() needs a forward() that was with_gradient");
}

void check_labels(const Problem& problem) {
  check_sizes(problem);
  check_lengths(problem);
  std::int64_t start = 0;
  for (std::int64_t n = 0; n < problem.batch; ++n) {
    const std::int64_t length = problem.target_lengths[n];
    for (std::int64_t i = 0; i < length; ++i) {
      const std::int64_t label = problem.targets[start + i];
      if (label >= 0 && label < problem.classes && label != problem.blank) continue;
      refuse("label " + to_string(i) + " of sample " + to_string(n) + " is " + to_string(label) +
             (label == problem.blank ? ", the blank"
                                     : ", outside 0 to " + to_string(problem.classes - 1)));
    }
    start += problem.concatenated ? length : problem.target_extent;
  }
}

}  // namespace crnn::ctc
