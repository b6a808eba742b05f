#pragma once

#include "app/config/config.h"
#include "app/runtime/ranks.h"

namespace crnn {

/// Where and how a network runs.
struct Compute {
  std::string device = "cpu";  ///< `cpu` or `cuda:N`.
  Precision precision = Precision::fp32;
  int threads = 1;
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();

  bool on_gpu() const { return device != "cpu"; }
  /// For reading lines. It is fp32 unless asked otherwise, because 16-bit rounding would let a
  /// line's text depend on the shape of its batch.
  Compute for_reading(std::optional<Precision> asked = {}) const {
    return {device, asked.value_or(Precision::fp32), threads, ranks};
  }
};

/// Settles the device, the threads and a card's precision, and sets LibTorch up. A card is tested
/// first. One that was asked for and does not work is an InputError, never a fall back to the CPU.
Compute start_compute(const ComputeConfig& config,
                      std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>());

/// The processors that this process may use.
int available_threads();

}  // namespace crnn
