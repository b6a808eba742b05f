#pragma once

#include <span>

#include "data/dataset/sampler.h"
#include "model/device/compute.h"
#include "model/train/options.h"

// What `auto` comes to for the training keys that depend on the data or the device.

namespace crnn::model {

/// `sample` is a random sample of the training lines.
int choose_cpu_batch_size(std::span<const data::Draw> sample);

/// `epoch_size` is 0 if every source is endless.
int choose_gpu_batch_size(int cpu_batch_size, std::uint64_t epoch_size, std::uint64_t unlabelled);

/// How often an endless source gives each rendered line.
int choose_reuse(const Compute& compute);

bool has_rendered_source(const TrainingOptions& options);

/// The fraction of the lines that are rendered from the words of so many `labels`.
double choose_rendered_fraction(const TrainingOptions& options, std::size_t labels);

/// The instructions that a processor has for bf16. With none it is emulated, and slower than fp32.
bool processor_has_bf16();

/// The one in which that processor trains this network faster.
Precision choose_cpu_precision(const Architecture& architecture, bool has_bf16);

/// The peak of the schedule. `batch_ratio` is a GPU's step in batches of a CPU, and 1 on a CPU.
double choose_rate(const TrainingOptions& options, double batch_ratio, std::uint64_t epoch_size);

/// `steps_per_epoch` is 0 if every source is endless.
double choose_weight_decay(const TrainingOptions& options, double rate, double steps_per_epoch);

}  // namespace crnn::model
