// The CTC loss on the CPU. Every pointer is to host memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "ctc/problem.h"

namespace crnn::ctc::cpu {

// Calls `worker` on up to `at_most` threads at once (at least one), waits for them, and passes on
// an exception. The workers share the samples out among themselves.
using ParallelFor = std::function<void(std::int64_t at_most, const std::function<void()>& worker)>;

struct Execution {
  ParallelFor parallel_for;     // Empty: the calling thread does everything.
  std::string instruction_set;  // Empty: the first of instruction_sets().
};

// The instruction sets that are compiled in and that this processor has, fastest first.
std::vector<std::string> instruction_sets();

std::size_t workspace_bytes(const Problem& problem);

// `workspace` holds workspace_bytes(), aligned to 16. Throws std::invalid_argument on a bad
// length or label. The result does not depend on the number of threads.
void forward(const Problem& problem, const Outputs& outputs, void* workspace,
             const Execution& execution = {});

// Follows a forward() with_gradient, any number of times. It reads the logits and the workspace,
// but not the targets or lengths.
void backward(const Problem& problem, const Gradients& gradients, const void* workspace,
              const Execution& execution = {});

}  // namespace crnn::ctc::cpu
