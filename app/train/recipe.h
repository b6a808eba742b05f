#pragma once

#include <span>

#include "app/config/config.h"
#include "app/runtime/compute.h"
#include "data/batching/sampler.h"

// What `auto` comes to for the training keys that depend on the data or the device.

namespace crnn {

/// `survey` is a fair sample of the training lines.
int choose_batch_size(std::span<const Draw> survey, const Compute& compute);

/// The instructions that a processor has for bf16. With none it is emulated, and slower than fp32.
enum class Bf16Support { none, vectors, tiles };
Bf16Support processor_bf16_support();

/// The one in which that processor trains this network faster.
Precision choose_cpu_precision(const Architecture& architecture, Bf16Support support);

/// The peak of the schedule.
double choose_rate(const Config& config);

/// `steps_per_epoch` is 0 if every source is endless.
double choose_weight_decay(const Config& config, double steps_per_epoch);

}  // namespace crnn
