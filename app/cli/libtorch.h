#pragma once

#include <exception>

#include "model/device/compute.h"

// LibTorch takes half a second and 130 MB to load, so there are two programs. `crnn` has none, and
// hands a command that needs it over to `crnn-torch`. without_libtorch.cpp defines these functions
// for the first, and with_libtorch.cpp for the second.

namespace crnn::app {

/// Returns if this program can run a network as `options` say, and otherwise replaces the process
/// with `crnn-torch`. That restarts the command, so call this before the command does anything.
void ensure_program_for(const model::ComputeOptions& options);

/// Chooses the device and the threads for reading. Throws InputError.
model::Compute start_compute(
    const model::ComputeOptions& options,
    std::shared_ptr<model::Ranks> ranks = std::make_shared<model::Ranks>());

/// What went wrong, for the log.
std::string message_of(const std::exception& error);

}  // namespace crnn::app
