#pragma once

#include "app/config/config.h"
#include "app/runtime/ranks.h"

namespace crnn::app {

/// Where and how a network runs.
struct Compute {
  std::string device = "cpu";  ///< `cpu` or `cuda:N`.
  model::Precision precision = model::Precision::fp32;
  int threads = 1;
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();

  bool on_gpu() const { return device != "cpu"; }
};

/// Settles the device, the threads and a card's precision, and sets LibTorch up. A card is tested
/// first. One that was asked for and does not work is an InputError, never a fall back to the CPU.
Compute start_compute(const ComputeConfig& config,
                      std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>());

/// What went wrong, without the backtrace that LibTorch adds to its errors.
std::string message_of(const std::exception& error);

/// The processors that this process may use.
int available_threads();

/// Those that were `asked` for, or else the available ones. Far too many are cut down, with a
/// warning.
int usable_threads(std::optional<int> asked);

}  // namespace crnn::app
