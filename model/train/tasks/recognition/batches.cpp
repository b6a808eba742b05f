#include "model/train/tasks/recognition/batches.h"

#include "model/train/tasks/recognition/ctc_loss.h"

namespace crnn::model {
namespace {

/// The number of forward and backward passes in a step. A CPU gains nothing from a batch far larger
/// than its cache, so such a batch is split into nearly equal parts. Batch norm sees one part at a
/// time, so the number of parts must not depend on the machine.
int count_passes(const RecognitionPlan& plan, const data::Draw& widest) {
  constexpr std::int64_t kPixelsInPart = 320'000;
  const int batch_size = plan.loop.progress.batch_size;
  const std::int64_t pixels = std::int64_t{batch_size} * plan.data.spec.preprocessing.height *
                              widest.source->expected_width(widest.index);
  const std::int64_t parts =
      plan.loop.compute.on_gpu() ? 1 : (pixels + kPixelsInPart - 1) / kPixelsInPart;
  return static_cast<int>(std::clamp<std::int64_t>(parts, 1, batch_size)) *
         plan.options.train.accumulate;
}

}  // namespace

BatchMaker batch_maker(const RecognitionPlan& plan, std::shared_ptr<const data::Sampler> sampler) {
  const ModelSpec& spec = plan.data.spec;
  const data::BatchSettings settings{
      spec.charset,
      spec.text.direction,
      spec.preprocessing,
      std::bind_front(width_for_frames, network_of(spec.architecture)),
      plan.options.data.augment,
      /*few_widths=*/plan.loop.compute.on_gpu()};
  return [&plan, settings, sampler = std::move(sampler)](std::uint64_t step) {
    const Ranks& ranks = *plan.loop.compute.ranks;
    const std::vector<data::Draw> draws = sampler->batch(step);
    const std::size_t passes = count_passes(plan, draws.back());
    std::vector<Batch> batches;
    for (std::size_t pass = 0; pass < passes; ++pass) {
      const data::Shard shard{pass * ranks.size() + ranks.rank(), ranks.size() * passes};
      batches.push_back(to_ctc_batch(data::make_training_batch(draws, settings, shard)));
    }
    return batches;
  };
}

}  // namespace crnn::model
