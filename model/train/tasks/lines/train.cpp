#include "model/train/tasks/lines/train.h"

#include <fmt/format.h>

#include "data/augment/augment.h"
#include "data/system/file.h"
#include "data/system/prefetcher.h"
#include "model/backends/cpu/backend.h"
#include "model/builtin/base_model.h"
#include "model/device/torch/start_device.h"
#include "model/distributed/gather.h"
#include "model/graph/initialize.h"
#include "model/graph/training_layers.h"
#include "model/io/finder_file.h"
#include "model/page/finder/find_bands.h"
#include "model/page/finder/line_finder.h"
#include "model/train/loop_messages.h"
#include "model/train/tasks/lines/crops.h"
#include "model/train/tasks/lines/map_targets.h"

namespace crnn::model {
namespace {

ScoredPage score(const MarkedPage& page, const Backend& network) {
  ScoredPage scored{page, find_bands(*page.pixels(), network).bands, {}};
  std::vector<data::Box> boxes;
  boxes.reserve(scored.found.size());
  for (const data::LineBand& band : scored.found)
    boxes.push_back(data::bounding_box(data::shape_of(band).outline));
  scored.counts.add(page.boxes, boxes);
  return scored;
}

class FinderTask final : public Task {
 public:
  FinderTask(const MarkedPages& pages, const TrainingOptions& options, const LoopPlan& plan)
      : pages_(pages), options_(options), plan_(plan) {}

  Network network() const override { return finder_network(); }
  std::shared_ptr<const Loss> loss() const override { return std::make_shared<MapLoss>(); }
  std::string error_name() const override { return "line error (1 - F1)"; }
  std::string encode_model(const Weights& weights) const override {
    return encode_finder(weights, /*int8=*/false);
  }
  Weights parse_model(std::string_view bytes, const std::string& source) const override {
    return parse_finder(bytes, source);
  }
  TensorFile state() const override { return {{}, metadata_of_kind(kFinderKind)}; }

  BatchMaker batches(std::int64_t /*step*/, const Weights& /*weights*/) override {
    return [this](std::uint64_t step) {
      const int parts = plan_.options.accumulate;
      std::vector<Batch> batches;
      batches.reserve(parts);
      for (int part = 0; part < parts; ++part)
        batches.push_back(batch(step, plan_.compute.ranks->rank() * parts + part));
      return batches;
    };
  }

  Validation validate(const Weights& weights) override {
    Ranks& ranks = *plan_.compute.ranks;
    LineCounts own;
    for (const ScoredPage& page :
         succeed_together(ranks, [&] { return score_pages(weights, ranks.rank(), ranks.size()); }))
      own.add(page.counts);
    LineCounts all;
    for (const auto& [truths, found, matched] :
         gather(ranks, std::array{own.truths, own.found, own.matched}))
      all.add({truths, found, matched});
    return {{1 - all.f1(),
             pages_.val.size(),
             {{"line_f1", all.f1()}, {"precision", all.precision()}, {"recall", all.recall()}},
             fmt::format("line F1 {:.3f}: {} of {} lines are found, and {} wrong ones", all.f1(),
                         all.matched, all.truths, all.found - all.matched)},
            encode_model(weights)};
  }

  /// Every `step`-th validation page, from `first`.
  std::vector<ScoredPage> score_pages(const Weights& weights, std::size_t first,
                                      std::size_t step) const {
    const Backend backend = cpu_backend(network(), weights, 1);
    return data::parallel_map(
        (pages_.val.size() + step - 1 - first) / step, std::min(plan_.compute.threads, 8),
        [&](std::size_t i) { return score(pages_.val[first + i * step], backend); });
  }

 private:
  Batch batch(std::uint64_t step, std::uint64_t part) const {
    constexpr int kRows = kCropSide / kFinderCell;
    constexpr std::size_t kValues = std::size_t{kRows} * kRows * kTargetChannels;
    const int crops = plan_.progress.batch_size;
    data::ImageBatch images{kCropSide, kCropSide, 1, {}, std::vector(crops, kCropSide)};
    std::vector<float> targets(crops * kValues);
    for (int i = 0; i < crops; ++i) {
      data::Random random{static_cast<std::uint64_t>(options_.seed), step, part * crops + i};
      const MarkedPage& page = pages_.draw(random);
      const double strength = std::min(options_.data.augment * page.augment, data::kMaxAugment);
      const Crop crop = random_crop(page, strength, random);
      images.pixels.insert(images.pixels.end(), crop.pixels.samples.begin(),
                           crop.pixels.samples.end());
      draw_targets(crop.bands, page.is_complete || crop.bands.empty(), kRows,
                   std::span(targets).subspan(i * kValues, kValues));
    }
    return {std::move(images), {{{crops, kRows, kRows, kTargetChannels}, std::move(targets)}}};
  }

  const MarkedPages& pages_;
  const TrainingOptions& options_;
  const LoopPlan& plan_;
};

/// Empty for random weights.
std::string start_of(const std::string& from) {
  if (from == "auto") return std::string(kBaseModelName);
  return from == "none" ? "" : from;
}

Weights starting_weights(const std::string& start, const TrainingOptions& options, const Log& log) {
  if (!start.empty()) {
    log.info("starting from {}", start == kBaseModelName
                                     ? "the built-in line finder; init.from=none declines it"
                                     : start);
    return open_finder_weights(start);
  }
  log.info("starting from random weights");
  const Network network = finder_network();
  Weights weights = initial_weights(network, std::vector<double>(kFinderChannels), options.seed);
  std::vector<float>& bias = weights.at(network.head.bias()).values;
  std::ranges::fill(bias, 0);
  bias[kCore] = -2;
  if (options.train.extra_norms) add_training_norms(weights, network);
  return weights;
}

LoopPlan plan_of(const TrainingOptions& options, Compute compute, const MarkedPages& pages,
                 const std::string& start, const std::optional<RunState>& saved) {
  // Our fp32 convolutions beat a processor's bf16 on so small a network.
  if (!compute.on_gpu() && !options.compute.precision) compute.precision = Precision::fp32;
  Progress progress = saved ? saved->progress : Progress();
  progress.data_fingerprint = pages.fingerprint;
  progress.batch_size = options.train.batch_size.value_or(saved              ? progress.batch_size
                                                          : compute.on_gpu() ? 16
                                                                             : 4);
  progress.samples_per_step =
      samples_per_step(progress.batch_size, options.train.accumulate, compute.ranks->size());
  require_same_on_all_ranks(compute, progress);

  LoopOptions chosen = options.train;
  OptimizerOptions& optimizer = chosen.optimizer;
  const double usual = optimizer.kind == OptimizerKind::muon   ? 5e-3
                       : optimizer.kind == OptimizerKind::adam ? 1e-3
                                                               : 1;
  optimizer.lr = optimizer.lr.value_or(start.empty() ? usual : usual / 4);
  optimizer.weight_decay =
      optimizer.weight_decay.value_or(optimizer.kind == OptimizerKind::adadelta ? 0 : 0.01);
  constexpr std::uint64_t kCropsInAPage = 8;
  const Schedule schedule(options.train, kCropsInAPage * pages.train.size(),
                          progress.samples_per_step);
  const int loader_threads = options.data.workers.value_or(
      compute.on_gpu() ? compute.threads : std::max(1, compute.threads / 4));
  return {chosen,         std::move(compute),      schedule, progress, start, {},
          loader_threads, /*later_wins_ties=*/true};
}

}  // namespace

FinderResult train_finder(const TrainingOptions& asked, const Launch& launch,
                          const Callbacks& callbacks) {
  const Log& log = callbacks.log;
  RunFolder folder(choose_run_folder(asked, launch.resume), launch.resume, launch.ranks->leads(),
                   log);
  TrainingOptions options = asked;
  options.output = folder.path().string();
  Compute compute = start_libtorch(options.compute, launch.ranks, Work::training, log);
  const auto check = [](const RunState& state, const std::string& source) {
    require_kind(state.task.metadata, kFinderKind, source);
    check_weights(state.weights, with_training_layers(finder_network(), state.weights), source);
  };
  const std::optional<RunState> saved = launch.resume ? folder.load_state(check) : std::nullopt;
  const std::string start = saved ? saved->start : start_of(options.init.from);
  const Weights weights = saved ? Weights() : starting_weights(start, options, log);
  const MarkedPages pages = load_marked_pages(options.data, options.seed, compute.threads, log);
  LoopPlan plan = plan_of(options, std::move(compute), pages, start, saved);
  if (launch.write_config) plan.config = launch.write_config(options);

  log_loop_plan(plan, log);

  FinderTask task(pages, options, plan);
  FinderResult result{saved ? resume_training(task, plan, *saved, folder, callbacks)
                            : start_training(task, plan, weights, folder, callbacks),
                      {}};
  if (result.stopped || !launch.ranks->leads()) return result;
  result.pages =
      task.score_pages(parse_finder(data::read_file(result.best_model), result.best_model), 0, 1);
  log.info("best: line F1 {:.3f} at step {}, in {}", 1 - result.progress.best_error,
           result.progress.best_step, result.best_model.string());
  if (result.progress.best_step == 0 && result.progress.step > 0)
    log.warn("training gained nothing on the held-out pages, so that is the finder it began with");
  return result;
}

}  // namespace crnn::model
