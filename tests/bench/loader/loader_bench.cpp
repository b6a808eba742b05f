// Times training's loader alone, as it is set up for a GPU. It needs no card.
//
// Usage: loader_bench [CONFIG] [KEY=VALUE ...]     with the keys of `crnn train`

#include <chrono>
#include <ctime>
#include <iostream>

#include <fmt/format.h>

#include "app/commands/dispatch.h"
#include "app/config/load.h"
#include "app/train/plan/default_base.h"
#include "app/train/run/batch_loader.h"

namespace crnn::app {
namespace {

/// Fills the caches of scaled and of reused lines.
constexpr int kWarmUpLines = 20'000;
constexpr int kTimedLines = 40'000;

TrainingPlan plan_for_a_gpu(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"init.from=none", "train.steps=1"});
  const Config config = with_base_settled(load_config(split_config_arguments(arguments)), {});
  const Compute compute{.device = "cuda:0", .threads = usable_threads(config.compute.threads)};
  return make_plan(config, compute, load_run_data(config, nullptr, compute, data::SplitUnit::page),
                   {});
}

void time_loader(const TrainingPlan& plan) {
  keep_freed_memory();
  const auto batches = load_batches(plan, plan.sampler, 0);
  const int batch_size = plan.progress.batch_size;
  for (int lines = 0; lines < kWarmUpLines; lines += batch_size) batches->next();

  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  double lines = 0;
  double columns = 0;
  while (lines < kTimedLines) {
    columns += batch_size * batches->next().front().images.width;
    lines += batch_size;
  }
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  const double cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  std::cout << fmt::format(
      "{:.0f} lines/s for each core, and {:.0f} on {} threads, in batches of {} lines of "
      "{:.0f}x{}\n",
      lines / cpu_seconds, lines / wall.count(), plan.compute.threads, batch_size, columns / lines,
      plan.data.spec.preprocessing.height);
}

}  // namespace
}  // namespace crnn::app

int main(int argc, char** argv) {
  return crnn::app::run_program([&] {
    crnn::app::time_loader(crnn::app::plan_for_a_gpu({argv + 1, argv + argc}));
    return 0;
  });
}
