#pragma once

#include <exception>

#include "app/runtime/compute.h"
#include "model/model.h"

// LibTorch takes half a second and 130 MB to load, so there are two programs. `crnn` has none, and
// hands a command that needs it over to `crnn-torch`. without_libtorch.cpp defines these functions
// for the first, and with_libtorch.cpp for the second.

namespace crnn::app {

/// Returns only in a program that can run a network as `config` says. A hand-over starts the
/// command again, so this comes before it does anything.
void ensure_program_for(const ComputeConfig& config);

/// Unless the config names a precision, a card reads in fp32 and trains in its fastest one.
enum class Work : std::uint8_t { reading, training };

/// Settles the device, the threads and a card's precision. A card is tested first, in that
/// precision too. One that was asked for and does not work is an InputError, never a fall back to
/// the CPU.
Compute start_compute(const ComputeConfig& config,
                      std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>(),
                      Work work = Work::reading);

model::Backend libtorch_backend(const model::Model& model, const Compute& compute,
                                model::Precision precision);

/// What went wrong, without the backtrace that LibTorch adds to its errors.
std::string message_of(const std::exception& error);

}  // namespace crnn::app
