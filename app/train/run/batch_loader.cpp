#include "app/train/run/batch_loader.h"

namespace crnn::app {
namespace {

/// A CPU gains nothing from a batch far larger than its cache, so it takes one in nearly even
/// parts. The batch norms see a part at a time, so their number must not depend on the machine.
int count_passes(const TrainingPlan& plan, const data::Draw& widest) {
  constexpr std::int64_t kPixelsInPart = 320'000;
  const int batch_size = plan.progress.batch_size;
  const std::int64_t pixels = std::int64_t{batch_size} * plan.data.spec.preprocessing.height *
                              widest.source->expected_width(widest.index);
  const std::int64_t parts =
      plan.compute.on_gpu() ? 1 : (pixels + kPixelsInPart - 1) / kPixelsInPart;
  return static_cast<int>(std::clamp<std::int64_t>(parts, 1, batch_size)) *
         plan.config.train.accumulate;
}

}  // namespace

std::unique_ptr<BatchStream> load_batches(const TrainingPlan& plan,
                                          std::shared_ptr<const data::Sampler> sampler,
                                          std::int64_t first_step) {
  const model::ModelSpec& spec = plan.data.spec;
  const data::BatchSettings settings{
      spec.charset,
      spec.text.direction,
      spec.preprocessing,
      std::bind_front(model::width_for_frames, model::network_of(spec.architecture)),
      plan.config.data.augment,
      /*few_widths=*/plan.compute.on_gpu()};
  const auto load = [&plan, settings, sampler = std::move(sampler)](std::uint64_t step) {
    const Ranks& ranks = *plan.compute.ranks;
    const std::vector<data::Draw> draws = sampler->batch(step);
    const std::size_t passes = count_passes(plan, draws.back());
    StepBatches batches;
    for (std::size_t pass = 0; pass < passes; ++pass) {
      const data::Share share{pass * ranks.size() + ranks.rank(), ranks.size() * passes};
      batches.push_back(data::make_training_batch(draws, settings, share));
    }
    return batches;
  };
  const int threads = plan.compute.threads;
  const int workers =
      plan.config.data.workers.value_or(plan.compute.on_gpu() ? threads : std::max(1, threads / 4));
  return std::make_unique<BatchStream>(
      load, BatchStream::Options{workers, static_cast<std::size_t>(2 * workers + 2),
                                 static_cast<std::uint64_t>(first_step)});
}

}  // namespace crnn::app
