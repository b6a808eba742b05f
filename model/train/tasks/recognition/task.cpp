#include "model/train/tasks/recognition/task.h"

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "model/device/open_reader.h"
#include "model/distributed/gather.h"
#include "model/evaluate/compare.h"
#include "model/evaluate/fit_calibration.h"
#include "model/train/tasks/recognition/batches.h"
#include "model/train/tasks/recognition/ctc_loss.h"
#include "model/train/tasks/recognition/final_fit.h"
#include "model/train/tasks/recognition/messages.h"

namespace crnn::model {
namespace {

Score score_of(const Evaluation& evaluation, const RunData& data) {
  const data::Scores& scores = evaluation.scores;
  Score score{scores.cer(),
              scores.samples(),
              {{"cer", scores.cer()},
               {"wer", scores.wer()},
               {"accuracy", scores.accuracy()},
               {"norm_ed", scores.norm_ed()}},
              describe(scores)};
  for (const ScoredLine& line : evaluation.examples()) {
    score.examples.push_back(
        {data.val[line.source]->line(line.index, data.spec.preprocessing).image.pixels,
         {"label: " + data::to_utf8(line.label), "read:  " + data::to_utf8(line.prediction)}});
  }
  return score;
}

}  // namespace

RecognitionTask::RecognitionTask(const RecognitionPlan& plan, RecognitionState state,
                                 std::optional<EasyOcrFiles> easyocr_files, Log log)
    : plan_(plan),
      log_(std::move(log)),
      split_unit_(state.split_unit),
      screen_(plan, std::move(state.screening), log_),
      self_training_(plan, std::move(state.teacher), log_),
      easyocr_files_(std::move(easyocr_files)),
      easyocr_bests_(state.easyocr_bests),
      stall_watch_(plan.options.train.warmup_steps) {}

std::shared_ptr<const Loss> RecognitionTask::loss() const {
  return ctc_loss(plan_.options.train.aux_weight);
}

BatchMaker RecognitionTask::batches(std::int64_t step, const Weights& weights) {
  if (screen_.is_due(step)) screen_.screen(step, weights);
  std::vector<data::WeightedSource> labelled = screen_.kept(plan_.data.train);
  if (self_training_.round_due(step)) self_training_.begin_round(step, weights);
  if (!self_training_.has_begun())
    return batch_maker(
        plan_, std::make_shared<data::Sampler>(
                   std::move(labelled), plan_.loop.progress.samples_per_step, plan_.options.seed));
  Ranks& ranks = *plan_.loop.compute.ranks;
  const auto shard = succeed_together(ranks, [&] { return self_training_.read_lines(); });
  return batch_maker(
      plan_, self_training_.make_sampler(std::move(labelled), merge_shards(shard, ranks).lines));
}

Evaluation RecognitionTask::evaluate(const Model& model) const {
  const Compute& compute = plan_.loop.compute;
  const Reader reader = open_reader(model, compute, plan_.read_options());
  const auto shard =
      succeed_together(*compute.ranks, [&] { return read_shard(reader, plan_.data.val, compute); });
  return merge_shards(shard, *compute.ranks);
}

Validation RecognitionTask::validate(const Weights& weights) {
  Model validated{plan_.data.spec, weights};
  latest_ = evaluate(validated);
  validated.calibration = fit_calibration(latest_.lines);
  if (easyocr_files_) validated_weights_ = weights;
  return {score_of(latest_, plan_.data), model::encode_model(validated)};
}

NamedValues RecognitionTask::estimate(const Weights& weights) {
  constexpr std::uint64_t kLines = 40;
  const Compute& compute = plan_.loop.compute;
  std::uint64_t total = 0;
  for (const auto& source : plan_.data.val) total += source->size().value();
  const std::uint64_t spacing = (total + kLines - 1) / kLines * compute.ranks->size();
  std::vector<ScoredLine> shard;
  std::uint64_t next = spacing / compute.ranks->size() * compute.ranks->rank();
  for (std::size_t source = 0; source < plan_.data.val.size(); ++source) {
    const std::uint64_t size = plan_.data.val[source]->size().value();
    for (; next < size; next += spacing) shard.push_back({source, next, {}, {}});
    next -= size;
  }
  const Reader reader = open_reader({plan_.data.spec, weights}, compute, plan_.read_options());
  shard = succeed_together(
      *compute.ranks, [&] { return read_lines(reader, plan_.data.val, shard, compute.threads); });
  return {{"sample_cer", merge_shards(shard, *compute.ranks).scores.cer()}};
}

std::string RecognitionTask::encode_model(const Weights& weights) const {
  return model::encode_model({plan_.data.spec, weights});
}

Weights RecognitionTask::parse_model(std::string_view bytes, const std::string& source) const {
  Model parsed = model::parse_model(bytes, source);
  if (parsed.spec != plan_.data.spec) throw InputError(source + ": this is another run's model");
  return std::move(parsed.weights);
}

TensorFile RecognitionTask::state() const {
  return to_task_state(
      {plan_.data.spec, split_unit_, self_training_.teacher(), easyocr_bests_, screen_.state()});
}

void RecognitionTask::after_step(std::int64_t step, const std::function<Weights()>& weights) {
  if (easyocr_files_ && step % EasyOcrFiles::kCheckpointInterval == 0)
    easyocr_files_->save_checkpoint(weights(), step);
}

void RecognitionTask::after_metrics(const Metrics& metrics) {
  if (metrics.loss && stall_watch_.stalled(metrics.step, *metrics.loss)) {
    warn_of_stall(metrics.step, fmt::format("the loss is still flat, at {:.2f}", *metrics.loss),
                  log_);
  }
  if (!metrics.score) return;
  if (metrics.is_best) best_ = latest_;
  if (metrics.step == 0 && !plan_.loop.start.empty() && plan_.loop.compute.ranks->leads())
    save_line_scores(std::filesystem::path(plan_.options.output.value()) / kStartScoresFile,
                     score_lines(latest_, plan_.data.val));
  if (easyocr_files_) easyocr_files_->record(validated_weights_, latest_, metrics, easyocr_bests_);
  if (latest_.read_nothing() &&
      metrics.step >= plan_.options.train.warmup_steps + StallWatch::kPatience) {
    warn_of_stall(metrics.step, "the model still predicts only blanks", log_);
  }
}

void RecognitionTask::forget_scores() {
  if (easyocr_files_) easyocr_files_->forget_bests(easyocr_bests_);
}

Evaluation RecognitionTask::evaluate_best(const TrainingResult& result) const {
  const std::string file = result.best_model.string();
  return best_ ? *best_ : evaluate({plan_.data.spec, parse_model(data::read_file(file), file)});
}

void RecognitionTask::report(const Evaluation& evaluation, const RunFolder& folder) const {
  log_.info("its confidence has a calibration error of {:.3f}, and of {:.3f} once calibrated",
            calibration_error(evaluation.lines, {}),
            cross_validated_calibration_error(evaluation.lines));
  if (!plan_.loop.compute.ranks->leads()) return;
  save_line_scores(folder.path() / kLineScoresFile, score_lines(evaluation, plan_.data.val));
  if (const std::optional<Gain> gain = gain_of_run(folder.path()))
    log_.info("{}", gain->describe());
}

std::optional<Evaluation> RecognitionTask::finish(const TrainingResult& result, RunFolder& folder,
                                                  const Callbacks& callbacks) try {
  const Progress& progress = result.progress;
  if (easyocr_files_) easyocr_files_->save_checkpoint(result.weights, progress.step);
  self_training_.log_summary();
  const bool is_worse = progress.initial_error >= 0 && progress.last_error > progress.initial_error;
  const bool fits = plan_.has_final_fit && !is_worse && progress.step >= kStepsPerFinalStep;
  // The best of several scores on so few lines is mostly luck, so the final fit goes on from the
  // last model.
  Evaluation evaluation =
      fits ? evaluate({plan_.data.spec, result.weights}) : evaluate_best(result);
  if (fits) {
    log_.info(
        "training a little further, on the held-out lines too; train.final_fit=false declines "
        "that");
    screen_.screen_held_out(evaluation);
    const RunState last = folder.load_state([](const RunState&, const std::string&) {}).value();
    const std::optional<Weights> weights =
        fit_on_all_lines(plan_, last, screen_.kept(with_held_out_lines(plan_.data)), callbacks);
    if (!weights) return std::nullopt;
    Model kept{plan_.data.spec, *weights};
    kept.calibration = fit_calibration(evaluation.lines);
    folder.save_model(folder.best_model(), model::encode_model(kept));
  }
  screen_.log_summary();
  log_summary(plan_, result, fits, log_);
  report(evaluation, folder);
  return evaluation;
} catch (const InputError& error) {
  // Training has begun, so this is a failure and no longer an InputError.
  throw std::runtime_error(error.what());
}

}  // namespace crnn::model
