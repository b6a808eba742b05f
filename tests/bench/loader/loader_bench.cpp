// Times training's loader alone, as it is set up for a GPU. It needs no card.
//
// Usage: loader_bench [CONFIG] [KEY=VALUE ...]     with the keys of `crnn train`

#include <chrono>
#include <ctime>
#include <iostream>

#include <fmt/format.h>

#include "app/cli/dispatch.h"
#include "app/cli/library_host.h"
#include "app/config/load.h"
#include "data/system/prefetcher.h"
#include "model/train/tasks/recognition/batches.h"
#include "model/train/tasks/recognition/model_choice.h"

namespace crnn::app {
namespace {

/// Fills the caches of scaled and of reused lines.
constexpr int kWarmUpLines = 20'000;
constexpr int kTimedLines = 40'000;

model::RecognitionPlan plan_for_a_gpu(std::vector<std::string> arguments) {
  arguments.insert(arguments.end(), {"init.from=none", "train.steps=1"});
  const Config config =
      model::with_start_chosen(load_config(split_config_arguments(arguments), library_host()));
  const model::Compute compute{
      .device = "cuda:0", .threads = model::usable_threads(config.compute.threads, program_log())};
  return model::make_plan(
      config, compute,
      model::load_run_data(config, nullptr, compute, data::SplitUnit::page, program_log()), {});
}

void time_loader(const model::RecognitionPlan& plan) {
  model::keep_freed_memory();
  const int workers = plan.loop.loader_threads;
  data::Prefetcher<std::vector<model::Batch>> batches(model::batch_maker(plan, plan.sampler),
                                                      {workers, std::size_t{2} * workers + 2});
  const int batch_size = plan.loop.progress.batch_size;
  for (int lines = 0; lines < kWarmUpLines; lines += batch_size) batches.next();

  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  double lines = 0;
  double columns = 0;
  while (lines < kTimedLines) {
    columns += batch_size * batches.next().front().images.width;
    lines += batch_size;
  }
  const std::chrono::duration<double> wall = std::chrono::steady_clock::now() - start;
  const double cpu_seconds = static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC;
  std::cout << fmt::format(
      "{:.0f} lines/s for each core, and {:.0f} on {} threads, in batches of {} lines of "
      "{:.0f}x{}\n",
      lines / cpu_seconds, lines / wall.count(), plan.loop.compute.threads, batch_size,
      columns / lines, plan.data.spec.preprocessing.height);
}

}  // namespace
}  // namespace crnn::app

int main(int argc, char** argv) {
  return crnn::app::run_program([&] {
    crnn::app::time_loader(crnn::app::plan_for_a_gpu({argv + 1, argv + argc}));
    return 0;
  });
}
