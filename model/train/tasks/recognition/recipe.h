#pragma once

#include <span>

#include "data/dataset/sampler.h"
#include "model/device/compute.h"
#include "model/train/options.h"

// The automatic values of the training settings that depend on the data or the device.

namespace crnn::model {

/// `sample` is a random sample of the training lines.
int choose_cpu_batch_size(std::span<const data::Draw> sample);

/// `epoch_size` is 0 if every source is endless.
int choose_gpu_batch_size(int cpu_batch_size, std::uint64_t epoch_size, std::uint64_t unlabelled);

/// How many times each rendered line is used before a new one is rendered.
int choose_reuse(const Compute& compute);

bool has_rendered_source(const TrainingOptions& options);

/// The fraction of training lines to render from the words of the labels. `labels` is the number of
/// labelled lines.
double choose_rendered_fraction(const TrainingOptions& options, std::size_t labels);

/// Throws InputError if it is asked for, and no line is held out.
bool choose_final_fit(const TrainingOptions& options, std::size_t labels);

/// Whether this processor has bf16 instructions. Without them bf16 is emulated, and slower than
/// fp32.
bool processor_has_bf16();

/// Chooses fp32 or bf16, whichever trains this network faster on the CPU.
Precision choose_cpu_precision(const Architecture& architecture, bool has_bf16);

/// Whether most letters of `sample` are of a script that the built-in base does not read.
bool is_new_script(std::span<const data::Draw> sample, const data::Preprocessing& preprocessing);

/// The peak learning rate. On a GPU, `batch_ratio` is the lines per step divided by the batch size
/// that a CPU would use. On a CPU it is 1.
double choose_rate(const TrainingOptions& options, double batch_ratio, std::uint64_t epoch_size,
                   bool new_script = false);

/// The fraction of the learning rate at which Muon moves the hidden matrices.
double choose_muon_fraction(const TrainingOptions& options, std::uint64_t epoch_size,
                            bool new_script);

/// `steps_per_epoch` is 0 if every source is endless.
double choose_weight_decay(const TrainingOptions& options, double rate, double steps_per_epoch);

}  // namespace crnn::model
