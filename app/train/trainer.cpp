#include "app/train/trainer.h"

#include <chrono>
#include <format>

#include <spdlog/spdlog.h>

#include "app/runtime/stop_signal.h"
#include "app/train/easyocr_files.h"
#include "app/train/progress_display.h"
#include "data/io/file.h"
#include "data/io/input_error.h"
#include "data/prefetcher.h"
#include "model/io/safetensors.h"
#include "model/network/scaffold.h"

namespace crnn {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kStepsPerRecord = 25;
constexpr int kMaxNonFiniteInARow = 10;
constexpr int kStepsOfPatienceWithBlanks = 500;
constexpr const char* kDivergedRemedy =
    "\n  the saved models are from the last validation; lower train.lr, or set precision=fp32";

class Trainer {
 public:
  Trainer(const TrainingPlan& plan, Learner& learner, RunFolder& folder)
      : plan_(plan), learner_(learner), folder_(folder), progress_(plan.progress) {
    if (plan.config.train.easyocr_files) easyocr_files_.emplace(folder.path());
  }

  int run(const Sampler& sampler) {
    catch_stop_signals();
    warn_of_overlap();
    if (!plan_.config.init.from.empty() && progress_.step == 0 && progress_.validated_step < 0) {
      validate();
    }
    take_steps(sampler);
    if (const int signal = stop_signal()) {
      save(current_model());
      spdlog::info("stopped at step {}; the same command with --resume goes on from there",
                   progress_.step);
      return 128 + signal;
    }
    if (progress_.validated_step != progress_.step) validate();
    if (easyocr_files_) easyocr_files_->save_checkpoint(current_model(), progress_.step);
    summarize();
    return 0;
  }

 private:
  double now() const {
    return plan_.progress.seconds + std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// The time on the schedule, which leaves room for the last validation.
  double scheduled_seconds() const { return now() + progress_.validation_duration; }
  double spent() const { return plan_.schedule.progress(progress_.step, scheduled_seconds()); }

  bool out_of_patience() const {
    const int patience = plan_.config.train.patience;
    return patience > 0 && progress_.validations_since_best >= patience;
  }

  void take_steps(const Sampler& sampler) {
    const ModelSpec& spec = plan_.data.spec;
    const BatchSettings settings{spec.charset, spec.text.direction, spec.preprocessing,
                                 std::bind_front(width_for_frames, spec.architecture.backbone),
                                 plan_.config.data.augment};
    const int threads = plan_.compute.threads;
    const int workers = plan_.config.data.workers.value_or(
        plan_.compute.on_gpu() ? threads : std::max(1, threads / 4));
    Prefetcher<TrainingBatch> batches(
        [&](std::uint64_t step) { return make_training_batch(sampler.batch(step), settings); },
        {workers, static_cast<std::size_t>(2 * workers + 2),
         static_cast<std::uint64_t>(progress_.step)});
    ProgressDisplay display(now(), spent());

    while (spent() < 1 && stop_signal() == 0 && !out_of_patience()) {
      const double asked_at = now();
      const TrainingBatch batch = batches.next();
      seconds_waiting_ += now() - asked_at;
      rate_ = plan_.peak_rate * plan_.schedule.rate(progress_.step, scheduled_seconds());
      count(learner_.step(batch, rate_));
      display.update(progress_.step, now(), spent(), smooth_loss_.value_or(0));

      if (easyocr_files_ && progress_.step % EasyOcrFiles::kCheckpointInterval == 0) {
        easyocr_files_->save_checkpoint(current_model(), progress_.step);
      }
      if (plan_.schedule.validation_due(
              progress_.step, now(), std::max<std::int64_t>(progress_.validated_step, 0),
              progress_.validated_seconds, progress_.validation_duration)) {
        validate();
      } else if (progress_.step % kStepsPerRecord == 0 && spent() < 1) {
        record(nullptr);
      }
    }
    if (out_of_patience()) {
      spdlog::info("stopping early: {} validations without a better CER",
                   plan_.config.train.patience);
    }
  }

  void count(const StepResult& result) {
    ++progress_.step;
    progress_.infeasible_lines += result.infeasible;
    if (result.outcome == StepResult::Outcome::non_finite) {
      ++progress_.skipped_steps;
      spdlog::warn("step {} is skipped: its loss or gradient is not finite", progress_.step);
      if (++non_finite_in_a_row_ < kMaxNonFiniteInARow) return;
      throw std::runtime_error(std::format("training diverged: {} steps in a row were not finite{}",
                                           kMaxNonFiniteInARow, kDivergedRemedy));
    }
    non_finite_in_a_row_ = 0;
    loss_sum_ += result.loss;
    ++loss_count_;
    smooth_loss_ = std::lerp(smooth_loss_.value_or(result.loss), result.loss, 0.05);
  }

  /// Writes a row of metrics, and gives the mean loss since the row before.
  std::optional<double> record(const Scores* scores) {
    const auto loss = loss_count_ > 0 ? std::optional(loss_sum_ / loss_count_) : smooth_loss_;
    loss_sum_ = 0;
    loss_count_ = 0;
    progress_.seconds = now();
    folder_.record(progress_, loss, rate_, scores);
    return loss;
  }

  Model current_model() const {
    const ModelSpec& spec = plan_.data.spec;
    Model model{spec, remove_scaffold(learner_.weights(), spec.architecture)};
    try {
      check_weights(model.weights, spec.architecture, "");
    } catch (const InputError&) {
      throw std::runtime_error(std::string("training diverged: the weights are not finite") +
                               kDivergedRemedy);
    }
    return model;
  }

  void validate() {
    const double started = now();
    const Model model = current_model();
    const Evaluation evaluation = evaluate(Recognizer(model, plan_.compute.for_reading()),
                                           plan_.data.val, plan_.compute.threads);
    const double cer = evaluation.scores.cer();
    const bool best = progress_.best_step < 0 || cer < progress_.best_cer;
    if (best) {
      write_file_atomically(folder_.best_model(), encode_model(model));
      progress_.best_cer = cer;
      progress_.best_step = progress_.step;
    }
    progress_.validations_since_best = best ? 0 : progress_.validations_since_best + 1;
    progress_.last_cer = cer;
    if (progress_.step == 0 && !plan_.config.init.from.empty()) progress_.base_cer = cer;
    progress_.validated_step = progress_.step;
    progress_.validated_seconds = now();
    progress_.validation_duration = now() - started;

    const std::optional<double> loss = record(&evaluation.scores);
    if (easyocr_files_) easyocr_files_->record(model, evaluation, loss, progress_);
    save(model);
    report(evaluation, loss, best);
  }

  void save(const Model& model) {
    progress_.seconds = now();
    write_file_atomically(folder_.last_model(), encode_model(model));
    folder_.save_state({model.spec, learner_.weights(), learner_.optimizer_state(), progress_});
  }

  void report(const Evaluation& evaluation, std::optional<double> loss, bool best) const {
    std::string text =
        std::format("step {}, {}: {}{}{}", progress_.step, clock_time(progress_.seconds),
                    loss ? std::format("loss {:.3f}, ", *loss) : "", describe(evaluation.scores),
                    best ? " (best)" : "");
    for (const auto& [label, prediction] : evaluation.examples) {
      text += std::format("\n  label: {}\n  read:  {}", to_utf8(label), to_utf8(prediction));
    }
    spdlog::info("{}", text);
    if (evaluation.read_nothing &&
        progress_.step >= plan_.config.train.warmup_steps + kStepsOfPatienceWithBlanks) {
      spdlog::warn(
          "after {} steps the model still predicts only blanks\n  likely causes: labels that "
          "do not match their images, images of several lines, a wrong text.direction, or a "
          "rate far too low or high (train.optimizer=muon with train.lr=auto is a safe start)",
          progress_.step);
    }
  }

  void warn_of_overlap() const {
    if (plan_.data.overlap == 0) return;
    spdlog::warn("{} validation image(s) are also in the training data, so the scores are too good",
                 plan_.data.overlap);
  }

  void summarize() const {
    const double seconds = now() - plan_.progress.seconds;
    const auto lines =
        static_cast<double>(progress_.step - plan_.progress.step) * progress_.batch_size;
    spdlog::info("done: {} steps in {}, {:.0f} lines/s, {:.1f}% of the time waiting for data",
                 progress_.step, clock_time(now()), lines / seconds,
                 100 * seconds_waiting_ / seconds);
    warn_of_overlap();
    if (plan_.data.rejected > 0) {
      spdlog::warn("{} sample(s) were left out; train.log lists them", plan_.data.rejected);
    }
    if (progress_.skipped_steps > 0) {
      spdlog::warn("{} step(s) were skipped as not finite", progress_.skipped_steps);
    }
    if (progress_.infeasible_lines > 0) {
      spdlog::warn(
          "{} line(s) had too few frames for their labels, and taught nothing; raise "
          "model.max_width",
          progress_.infeasible_lines);
    }
    if (progress_.base_cer >= 0 && progress_.last_cer > progress_.base_cer) {
      spdlog::warn(
          "the fine-tune ended worse than its base: CER {:.2f}%, against {:.2f}% at step 0\n  "
          "try a lower train.lr, init.freeze=features, or more data",
          100 * progress_.last_cer, 100 * progress_.base_cer);
    }
    spdlog::info("best CER {:.2f}%, at step {}: {}", 100 * progress_.best_cer, progress_.best_step,
                 folder_.best_model().string());
  }

  const TrainingPlan& plan_;
  Learner& learner_;
  RunFolder& folder_;
  std::optional<EasyOcrFiles> easyocr_files_;
  Progress progress_;
  Clock::time_point start_ = Clock::now();
  double seconds_waiting_ = 0;
  double rate_ = 0;
  double loss_sum_ = 0;
  int loss_count_ = 0;
  std::optional<double> smooth_loss_;
  int non_finite_in_a_row_ = 0;
};

}  // namespace

int train(const TrainingPlan& plan, const Sampler& sampler, Learner& learner, RunFolder& folder) {
  return Trainer(plan, learner, folder).run(sampler);
}

}  // namespace crnn
