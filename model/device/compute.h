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

  /// Creates a LibTorch backend for a model. It is null unless this Compute came from
  /// `start_libtorch`.
  Backend (*libtorch_backend)(const Model&, const Compute&, Precision) = nullptr;

  bool on_gpu() const { return device != "cpu"; }
};

/// The number of processors that this process may use.
int available_threads();

/// The number of threads that was `asked` for, or else the number of processors. A number far above
/// the processors' is reduced, with a warning.
int usable_threads(std::optional<int> asked, const Log& log);

/// The number of threads in `options` if it is set. Otherwise it is at most `usual`, and at most
/// the machine's processors divided among its ranks.
int choose_threads(const ComputeOptions& options, const Ranks& ranks, int usual, const Log& log);

/// Sets up the CPU for inference in fp32 or int8 with our own kernels, without LibTorch.
Compute start_cpu(const ComputeOptions& options, std::shared_ptr<Ranks> ranks, const Log& log);

/// Tells malloc to keep freed memory. Every batch frees and allocates the same large buffers, and
/// returning them to the operating system each time costs a third of the speed in page faults.
void keep_freed_memory();

}  // namespace crnn::model
