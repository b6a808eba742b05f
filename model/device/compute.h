#pragma once

#include <optional>

#include "data/system/log.h"
#include "model/backends/backend.h"
#include "model/distributed/ranks.h"
#include "model/model.h"

namespace crnn::model {

/// What the user asks for. An unset member is chosen for the machine.
struct ComputeOptions {
  std::string device = "auto";  ///< `auto`, `cpu`, `cuda` or `cuda:N`.
  std::optional<Precision> precision = {};
  std::optional<int> threads = {};
};

/// Where and how a network runs.
struct Compute {
  std::string device = "cpu";  ///< `cpu` or `cuda:N`.
  Precision precision = Precision::fp32;
  int threads = 1;
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();
  bool fp32_lstms = false;  ///< Set if the card's LSTM failed its self-test in `precision`.

  /// Runs a model in LibTorch. Null unless `start_libtorch` made this.
  Backend (*libtorch_backend)(const Model&, const Compute&, Precision) = nullptr;

  bool on_gpu() const { return device != "cpu"; }
};

/// The processors that this process may use.
int available_threads();

/// Those that were `asked` for, or else the available ones. Far too many are cut down, with a
/// warning.
int usable_threads(std::optional<int> asked, const Log& log);

/// The threads that were asked for, or else up to `usual` of this rank's part of the machine.
int choose_threads(const ComputeOptions& options, const Ranks& ranks, int usual, const Log& log);

/// The CPU with our own kernels alone, which read in fp32 or int8.
Compute start_cpu(const ComputeOptions& options, std::shared_ptr<Ranks> ranks, const Log& log);

/// Every batch frees and allocates the same large buffers. Handing them back to the kernel each
/// time costs a third of the speed in page faults.
void keep_freed_memory();

}  // namespace crnn::model
