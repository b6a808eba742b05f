#pragma once

#include <memory>
#include <string>

#include "tests/ctc/support/check.h"

namespace crnn::ctc::testing {

// Empty if there is a GPU to run on.
std::string why_no_gpu();

std::string gpu_name();

// Through a graph, any allocation, synchronisation or use of another stream fails the capture.
std::unique_ptr<Backend> make_gpu_backend(bool through_graph);

// Lengths in host memory must be refused, and leave the GPU usable.
Verdict check_host_lengths_are_refused();

}  // namespace crnn::ctc::testing
