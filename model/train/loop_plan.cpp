#include "model/train/loop_plan.h"

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "model/distributed/gather.h"

namespace crnn::model {

int samples_per_step(int batch_size, int accumulate, int ranks) {
  constexpr int kMaxLinesPerStep = 65'536;
  const std::int64_t lines = std::int64_t{batch_size} * accumulate * ranks;
  if (lines <= kMaxLinesPerStep) return static_cast<int>(lines);
  throw InputError(
      fmt::format("a step would have {} lines, over the limit of {}", lines, kMaxLinesPerStep),
      "lower train.batch_size or train.accumulate");
}

void require_same_on_all_ranks(const Compute& compute, const Progress& progress) {
  const std::string summary =
      fmt::format("{}, data {:016x}, step {}, {} lines a step, {}",
                  compute.on_gpu() ? "GPU" : fmt::format("{} CPU threads", compute.threads),
                  progress.data_fingerprint, progress.step, progress.samples_per_step,
                  data::name_of(compute.precision));
  const std::vector<std::string> all = gather(*compute.ranks, summary);
  const auto odd = std::ranges::find_if(all, [&](const auto& other) { return other != all[0]; });
  if (odd == all.end()) return;
  throw InputError(
      fmt::format("the ranks differ\n  rank 0: {}\n  rank {}: {}", all[0], odd - all.begin(), *odd),
      "give every machine the same files and kind of device, or set threads and precision");
}

}  // namespace crnn::model
