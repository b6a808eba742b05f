#pragma once

#include "app/config/config.h"

namespace crnn {

/// Where and how a network runs.
struct Compute {
  std::string device = "cpu";  ///< `cpu` or `cuda:N`.
  Precision precision = Precision::fp32;
  int threads = 1;

  bool on_gpu() const { return device != "cpu"; }
  /// For reading lines. It is fp32 unless asked otherwise, because 16-bit rounding would let a
  /// line's text depend on the shape of its batch.
  Compute for_reading(std::optional<Precision> asked = {}) const {
    return {device, asked.value_or(Precision::fp32), threads};
  }
};

/// Settles `auto` for training, and sets LibTorch up. A device that was asked for and is not there
/// is an InputError, never a fall back to the CPU.
Compute start_compute(const ComputeConfig& config);

/// The processors that this process may use.
int available_threads();

}  // namespace crnn
