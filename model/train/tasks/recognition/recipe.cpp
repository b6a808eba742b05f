#include "model/train/tasks/recognition/recipe.h"

#include <algorithm>
#include <cmath>

#include "data/system/input_error.h"
#include "data/text/scripts.h"
#include "model/train/tasks/recognition/model_choice.h"

namespace crnn::model {

namespace {

constexpr std::uint64_t kFewLines = 200;

/// Whether there are so few lines that a network memorises them within a few hundred steps.
bool are_few(std::uint64_t lines) {
  return lines > 0 && lines <= kFewLines;
}

}  // namespace

int choose_cpu_batch_size(std::span<const data::Draw> sample) {
  // On a CPU, small batches learn the most in a given time. The size is chosen so that a batch has
  // a fixed total width.
  constexpr double kColumnsPerCpuBatch = 2000;
  double columns = 0;
  for (const data::Draw& draw : sample) columns += draw.source->expected_width(draw.index);
  const double mean_width = columns / static_cast<double>(sample.size());
  return std::clamp<int>(std::lround(kColumnsPerCpuBatch / mean_width), 4, 32);
}

int choose_gpu_batch_size(int cpu_batch_size, std::uint64_t epoch_size, std::uint64_t unlabelled) {
  // On a GPU, a step's time depends on the LSTM's sequential frames and hardly on the number of
  // lines, so batches are larger. The limits let two cores keep up with loading, and keep several
  // steps in an epoch.
  constexpr int kCpuBatchesInOne = 8;
  constexpr std::uint64_t kMinStepsPerEpoch = 8;
  const int largest = kCpuBatchesInOne * cpu_batch_size;
  if (epoch_size == 0) return largest;
  return std::clamp<std::uint64_t>((epoch_size + unlabelled) / kMinStepsPerEpoch, cpu_batch_size,
                                   largest);
}

int choose_reuse(const Compute& compute) {
  // One core renders about 500 lines a second. That is ten times as many as a core can train on,
  // but a tenth of what a GPU can.
  constexpr int kUsesOnGpu = 16;
  return compute.on_gpu() ? kUsesOnGpu : 1;
}

bool has_rendered_source(const TrainingOptions& options) {
  return std::ranges::any_of(options.data.train, [](auto& source) { return source.path.empty(); });
}

double choose_rendered_fraction(const TrainingOptions& options, std::size_t labels) {
  if (labels == 0) return 0;
  if (options.data.render_labels) return *options.data.render_labels;
  constexpr double kFraction = 0.2;
  const bool helps =
      are_few(labels) && starts_from_built_in_base(options) && !has_rendered_source(options);
  return helps ? kFraction : 0;
}

bool choose_final_fit(const TrainingOptions& options, std::size_t labels) {
  const bool holds_out = options.data.val.empty() && labels > 0;
  if (options.train.final_fit.value_or(false) && !holds_out)
    throw InputError("train.final_fit is for lines that are held out of data.train",
                     "leave it out, or leave out data.val");
  // A run that stops early is after its best model, and not its last.
  return options.train.final_fit.value_or(holds_out && are_few(labels) &&
                                          options.train.patience == 0);
}

bool processor_has_bf16() {
#ifdef __x86_64__
  return __builtin_cpu_supports("avx512bf16");
#else
  return false;
#endif
}

Precision choose_cpu_precision(const Architecture& architecture, bool has_bf16) {
  // bf16 speeds up direct convolutions. But our fp32 Winograd convolutions need a quarter of the
  // multiplications and no setup for each width. On small networks that is about 10% faster, even
  // than bf16 with AMX.
  constexpr int kLeastChannels = 256;
  const bool pays = has_bf16 && architecture.channels >= kLeastChannels;
  return pays ? Precision::bf16 : Precision::fp32;
}

bool is_new_script(std::span<const data::Draw> sample, const data::Preprocessing& preprocessing) {
  std::ptrdiff_t letters = 0;
  std::ptrdiff_t known = 0;
  for (const data::Draw& draw : sample) {
    const Text label = draw.source->line(draw.index, preprocessing).label;
    letters += std::ranges::count_if(label, data::is_letter);
    known += std::ranges::count_if(
        label, [](char32_t c) { return data::script_of_letter(c).has_value(); });
  }
  return 2 * known < letters;
}

double choose_rate(const TrainingOptions& options, double batch_ratio, std::uint64_t epoch_size,
                   bool new_script) {
  const OptimizerOptions& optimizer = options.train.optimizer;
  const bool fine_tuning = !options.init.from.empty();
  if (optimizer.lr) return *optimizer.lr;
  if (optimizer.kind == OptimizerKind::muon) {
    // A larger batch's gradient is less noisy, which allows a longer step, up to a point.
    constexpr double kMaxGain = 2;
    // In a script that the built-in base knows, few lines cannot make up for what a high rate makes
    // it forget. In any other script it has little to lose.
    const double in_known_script = are_few(epoch_size) ? 1e-3 : 3e-3;
    const double from_base = new_script ? 6e-3 : in_known_script;
    const double rate = starts_from_built_in_base(options) ? from_base : fine_tuning ? 2e-3 : 9e-3;
    return rate * std::clamp(std::sqrt(batch_ratio), 1.0, kMaxGain);
  }
  return (optimizer.kind == OptimizerKind::adam ? 1e-3 : 1) / (fine_tuning ? 3 : 1);
}

double choose_muon_fraction(const TrainingOptions& options, std::uint64_t epoch_size,
                            bool new_script) {
  const OptimizerOptions& optimizer = options.train.optimizer;
  if (optimizer.muon_fraction) return *optimizer.muon_fraction;
  if (optimizer.lr || !starts_from_built_in_base(options) || new_script || !are_few(epoch_size))
    return 1;
  // The hidden matrices hold what the base knows, so the fewer the lines, the less they move. The
  // head keeps the full rate, because it is what learns a new letter or convention.
  constexpr double kLeast = 0.4;
  return std::max(kLeast, static_cast<double>(epoch_size) / kFewLines);
}

double choose_weight_decay(const TrainingOptions& options, double rate, double steps_per_epoch) {
  const OptimizerOptions& optimizer = options.train.optimizer;
  if (optimizer.weight_decay) return *optimizer.weight_decay;
  // At Adadelta's learning rate of 1, any usual decay would wipe out the weights within a few
  // hundred steps.
  if (optimizer.kind == OptimizerKind::adadelta) return 0;
  // A fine-tune gets little decay, so that it does not forget its base model. So does Adam.
  if (optimizer.kind != OptimizerKind::muon || !options.init.from.empty()) return 0.01;
  // Weight decay erases an update over about 1 / (rate x decay) steps. If that is only a few
  // epochs, the network cannot memorise single lines. On small data sets this helps more than
  // dropout or stronger augmentation.
  constexpr double kEpochsRemembered = 5;
  constexpr double kLeast = 0.03;
  constexpr double kMost = 0.2;
  const double memory = rate * kEpochsRemembered * steps_per_epoch;
  return memory > 0 ? std::clamp(1 / memory, kLeast, kMost) : kLeast;
}

}  // namespace crnn::model
