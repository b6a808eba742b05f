// The CUDA kernels, run on the CPU.
#pragma once

#include <memory>

#include "tests/ctc/emulator/scheduler.h"
#include "tests/ctc/support/backend.h"

namespace crnn::ctc::testing {

enum class Emulation {
  // The geometry and the workspace of a real launch.
  as_on_gpu,
  // Blocks of two warps at most, so that small inputs reach every path; the last block first; and
  // each workspace array allocated alone, so that AddressSanitizer guards its ends.
  stressed,
};

std::unique_ptr<Backend> make_emulated_backend(std::unique_ptr<Scheduler> scheduler,
                                               Emulation emulation);

}  // namespace crnn::ctc::testing
