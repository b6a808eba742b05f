#pragma once

#include <span>

#include "app/config/config.h"
#include "app/runtime/compute.h"
#include "data/batching/sampler.h"

// What `auto` comes to for the training keys that depend on the data or the device.

namespace crnn::app {

/// `survey` is a fair sample of the training lines.
int choose_cpu_batch_size(std::span<const data::Draw> survey);

/// `epoch_size` is 0 if every source is endless.
int choose_gpu_batch_size(int cpu_batch_size, std::uint64_t epoch_size, std::uint64_t unlabelled);

/// How often an endless source gives each rendered line.
int choose_reuse(const Compute& compute);

bool has_rendered_source(const Config& config);

/// The share of the lines that are rendered from the words of so many `labels`.
double choose_rendered_share(const Config& config, std::size_t labels);

/// The instructions that a processor has for bf16. With none it is emulated, and slower than fp32.
bool processor_has_bf16();

/// The one in which that processor trains this network faster.
model::Precision choose_cpu_precision(const model::Architecture& architecture, bool has_bf16);

/// The peak of the schedule. `batch_ratio` is a GPU's step in batches of a CPU, and 1 on a CPU.
double choose_rate(const Config& config, double batch_ratio, std::uint64_t epoch_size);

/// `steps_per_epoch` is 0 if every source is endless.
double choose_weight_decay(const Config& config, double rate, double steps_per_epoch);

}  // namespace crnn::app
