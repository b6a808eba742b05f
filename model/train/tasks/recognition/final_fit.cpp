#include "model/train/tasks/recognition/final_fit.h"

#include <algorithm>

#include "model/distributed/gather.h"
#include "model/graph/training_layers.h"
#include "model/train/step/learner.h"
#include "model/train/tasks/recognition/batches.h"
#include "model/train/tasks/recognition/ctc_loss.h"

namespace crnn::model {

std::vector<data::WeightedSource> with_held_out_lines(const RunData& data) {
  constexpr double kEmphasis = 3;
  constexpr double kMostFraction = 0.5;
  const auto held_out = static_cast<double>(data.val.front()->size().value());
  std::vector<data::WeightedSource> sources = data.train;
  data::add_with_fraction(
      sources, {data.val.front(),
                std::min(kMostFraction, kEmphasis * held_out / static_cast<double>(data.labels))});
  return sources;
}

std::optional<Weights> fit_on_all_lines(const RecognitionPlan& plan, const RunState& last,
                                        std::vector<data::WeightedSource> sources,
                                        const Callbacks& callbacks) {
  const LoopPlan& loop = plan.loop;
  const Network network = network_of(plan.data.spec.architecture);
  Learner learner(network, last.weights,
                  {ctc_loss(plan.options.train.aux_weight), loop.options.optimizer, loop.frozen,
                   /*tune_kernels=*/false, callbacks.log},
                  loop.compute);
  learner.restore_optimizer_state(last.optimizer);
  const BatchMaker batches =
      batch_maker(plan, std::make_shared<data::Sampler>(
                            std::move(sources), loop.progress.samples_per_step, plan.options.seed));
  const std::int64_t steps = last.progress.step / kStepsPerFinalStep;
  for (std::int64_t step = 0; step < steps; ++step) {
    const auto stops = gather(*loop.compute.ranks, callbacks.stop && callbacks.stop() ? 1 : 0);
    if (std::ranges::max(stops) != 0) return std::nullopt;
    const double left = 1 - static_cast<double>(step) / static_cast<double>(steps);
    // It takes the full rate to learn a letter that only the held-out lines have.
    learner.step(
        succeed_together(*loop.compute.ranks, [&] { return batches(last.progress.step + step); }),
        loop.peak_rate() * left);
  }
  return fold_training_layers(learner.weights(), network);
}

}  // namespace crnn::model
