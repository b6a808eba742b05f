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
  bool fp32_lstms = false;  ///< Set if the card's LSTM failed its self-test in `precision`.

  bool on_gpu() const { return device != "cpu"; }
};

/// The processors that this process may use.
int available_threads();

/// Those that were `asked` for, or else the available ones. Far too many are cut down, with a
/// warning.
int usable_threads(std::optional<int> asked);

/// The config's, or else up to `usual`, of this rank's share of the machine.
int choose_threads(const ComputeConfig& config, const Ranks& ranks, int usual);

/// Every batch frees and allocates the same large buffers. Handing them back to the kernel each
/// time costs a third of the speed in page faults.
void keep_freed_memory();

}  // namespace crnn::app
