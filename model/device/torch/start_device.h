#pragma once

#include <exception>

#include "model/device/compute.h"

namespace crnn::model {

/// Unless the options name a precision, a card reads in fp32, and trains in whichever precision is
/// fastest on it.
enum class Work : std::uint8_t { reading, training };

/// Chooses the device, the number of threads and a card's precision, and sets LibTorch up for them.
/// A card is tested first, also in that precision. If the options ask for a card and it does not
/// work, this throws InputError and never falls back to the CPU.
Compute start_libtorch(const ComputeOptions& options, std::shared_ptr<Ranks> ranks, Work work,
                       const Log& log);

/// What went wrong, without the backtrace that LibTorch adds to its errors.
std::string message_without_backtrace(const std::exception& error);

}  // namespace crnn::model
