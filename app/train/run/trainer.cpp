#include "app/train/run/trainer.h"

#include <chrono>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/eval/calibration.h"
#include "app/eval/html.h"
#include "app/eval/html_report.h"
#include "app/runtime/gather.h"
#include "app/runtime/open_reader.h"
#include "app/runtime/out_of_memory.h"
#include "app/runtime/stop_signal.h"
#include "app/train/run/batch_loader.h"
#include "app/train/run/easyocr_files.h"
#include "app/train/run/messages.h"
#include "app/train/run/progress_display.h"
#include "app/train/run/self_training.h"
#include "app/train/run/stall_watch.h"
#include "data/base/file.h"
#include "data/base/input_error.h"
#include "data/text/text_file.h"
#include "model/io/safetensors.h"
#include "model/training_layers.h"

namespace crnn::app {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int kStepsPerRecord = 25;
constexpr int kMaxNonFiniteInARow = 10;
constexpr const char* kDivergedRemedy =
    "\n  the saved models and state are from before that; lower train.lr, or set precision=fp32";

class Trainer {
 public:
  Trainer(const TrainingPlan& plan, Learner& learner, Teacher teacher, RunFolder& folder)
      : plan_(plan),
        ranks_(*plan.compute.ranks),
        learner_(learner),
        self_training_(plan, std::move(teacher)),
        folder_(folder) {
    if (plan.config.train.easyocr_files && ranks_.leads()) easyocr_files_.emplace(folder.path());
  }

  int run() {
    catch_stop_signals();
    const bool starts_fine_tune =
        !plan_.config.init.from.empty() && progress_.step == 0 && progress_.validated_step < 0;
    if (starts_fine_tune || (progress_.best_step >= 0 && !review_best())) validate();
    take_steps();
    if (signal_ != 0) {
      save();
      spdlog::info("stopped at step {}; the same command with --resume goes on from there",
                   progress_.step);
      return 128 + signal_;
    }
    if (progress_.validated_step != progress_.step) validate();
    if (easyocr_files_) easyocr_files_->save_checkpoint(current_model(), progress_.step);
    self_training_.log_summary();
    log_summary(plan_, progress_, seconds_waiting_, folder_);
    write_run_report();
    return 0;
  }

 private:
  double own_clock() const {
    return plan_.progress.seconds + std::chrono::duration<double>(Clock::now() - start_).count();
  }

  /// Takes the leader's clock, and a signal to any rank, so that all ranks decide alike.
  void synchronize() {
    const auto all = gather(ranks_, std::pair(own_clock(), stop_signal()));
    progress_.seconds = all.front().first;
    for (const auto& [seconds, signal] : all) signal_ = std::max(signal_, signal);
  }

  /// Runs `work`, which must leave the learner as it is. If that fails on any rank, as when an
  /// image has been deleted, the run is saved before it ends.
  auto saving_on_failure(auto work) {
    decltype(work()) result;
    std::string failure;
    try {
      result = work();
    } catch (const std::exception& error) {
      failure = error.what();
    }
    failure = std::ranges::max(gather(ranks_, failure));
    if (failure.empty()) return result;
    save();
    throw std::runtime_error(
        fmt::format("{}\n  step {} is saved, for --resume", failure, progress_.step));
  }

  /// The time on the schedule, which leaves room for the last validation.
  double scheduled_seconds() const { return progress_.seconds + progress_.validation_duration; }
  double spent() const { return plan_.schedule.progress(progress_.step, scheduled_seconds()); }

  bool out_of_patience() const {
    const int patience = plan_.config.train.patience;
    return patience > 0 && progress_.validations_since_best >= patience;
  }

  void take_steps() {
    std::unique_ptr<BatchStream> batches;
    ProgressDisplay display(progress_.seconds, spent());
    for (synchronize(); signal_ == 0 && !out_of_patience() && spent() < 1; synchronize()) {
      // What is due comes before the step, so that a resumed run still does it.
      if (plan_.schedule.validation_due(progress_)) {
        validate();
        continue;
      }
      if (progress_.step % kStepsPerRecord == 0 && progress_.step > recorded_step_) record(nullptr);
      if (plan_.schedule.save_due(progress_.seconds - saved_at_, save_duration_)) save();
      if (self_training_.round_due(progress_.step)) {
        batches.reset();
        self_training_.begin_round(progress_.step, current_model().weights);
      }
      if (!batches) batches = load_batches(plan_, present_sampler(), progress_.step);
      step(*batches);
      if (ranks_.leads() && display.due(progress_.seconds)) {
        collect();
        display.show(progress_.step, progress_.seconds, spent(), recent_loss_.value_or(0));
      }
    }
    if (out_of_patience()) {
      spdlog::info("stopping early: {} validations without a better CER",
                   plan_.config.train.patience);
    }
  }

  std::shared_ptr<const data::Sampler> present_sampler() {
    if (!self_training_.has_begun()) return plan_.sampler;
    const auto share = saving_on_failure([&] { return self_training_.read_lines(); });
    return self_training_.make_sampler(merge_shares(share, ranks_).lines);
  }

  void step(BatchStream& source) {
    const double asked_at = own_clock();
    StepBatches batches = saving_on_failure([&] {
      StepBatches next = source.next();
      seconds_waiting_ += own_clock() - asked_at;
      return next;
    });
    if (const auto parts = std::ssize(batches) / plan_.config.train.accumulate;
        parts > 1 && !std::exchange(told_of_parts_, true)) {
      spdlog::info("a batch of {} lines this wide is taken in {} parts, which add up to one step",
                   progress_.batch_size, parts);
    }
    rate_ = plan_.peak_rate * plan_.schedule.rate_factor(progress_.step, scheduled_seconds());
    explaining_out_of_memory([&] { learner_.step(batches, rate_); },
                             [&] { return memory_remedy(batches); });
    ++progress_.step;
    if (easyocr_files_ && progress_.step % EasyOcrFiles::kCheckpointInterval == 0) {
      easyocr_files_->save_checkpoint(current_model(), progress_.step);
    }
  }

  static std::string memory_remedy(const StepBatches& batches) {
    const std::size_t lines = batches.front().images.widths.size();
    const int width = batches.front().images.width;
    const std::string remedy =
        lines > 1
            ? fmt::format("train.batch_size={} train.accumulate={}", lines / 2, 2 * batches.size())
            : fmt::format("model.max_width={}, or a smaller model", width / 2);
    return fmt::format(", on {} lines of {} pixels\n  try {}", lines, width, remedy);
  }

  /// Fetches what the steps came to. Only here and in saving does the host wait for the device.
  void collect() {
    const StepTotals totals = learner_.take_totals();
    progress_.loss_sum += totals.loss;
    progress_.loss_count += totals.applied;
    progress_.skipped_steps += totals.non_finite;
    progress_.infeasible_lines += totals.infeasible;
    non_finite_in_a_row_ = totals.non_finite_in_a_row;
    if (totals.applied > 0) recent_loss_ = totals.loss / static_cast<double>(totals.applied);
    if (totals.non_finite == 0) return;
    spdlog::warn("{} step(s) up to step {} were skipped: the loss or a gradient was not finite",
                 totals.non_finite, progress_.step);
  }

  void require_finite_steps() {
    collect();
    if (non_finite_in_a_row_ < kMaxNonFiniteInARow) return;
    throw std::runtime_error(fmt::format("training diverged: {} steps in a row were not finite{}",
                                         non_finite_in_a_row_, kDivergedRemedy));
  }

  /// Writes a row of metrics, and gives the mean loss since the row before.
  std::optional<double> record(const data::Scores* scores) {
    require_finite_steps();
    std::optional<double> loss = recent_loss_;
    if (progress_.loss_count > 0) loss = progress_.loss_sum / progress_.loss_count;
    progress_.loss_sum = 0;
    progress_.loss_count = 0;
    recorded_step_ = progress_.step;
    folder_.record(progress_, loss, rate_, scores);
    if (loss && stall_watch_.stalled(progress_.step, *loss)) {
      warn_of_stall(progress_.step, fmt::format("the loss is still flat, at {:.2f}", *loss));
    }
    return loss;
  }

  model::Model current_model() const {
    const model::ModelSpec& spec = plan_.data.spec;
    const model::Network network = model::network_of(spec.architecture);
    model::Model model{spec, model::fold_training_layers(learner_.weights(), network)};
    try {
      model::check_weights(model.weights, network, "");
    } catch (const InputError&) {
      throw std::runtime_error(std::string("training diverged: the weights are not finite") +
                               kDivergedRemedy);
    }
    if (progress_.step == calibrated_step_) model.calibration = calibration_;
    return model;
  }

  Evaluation evaluate_on_all_ranks(const model::Model& model) {
    const model::Reader reader = open_reader(model, plan_.compute, plan_.read_options());
    return merge_shares(
        saving_on_failure([&] { return read_share(reader, plan_.data.val, plan_.compute); }),
        ranks_);
  }

  /// Throws InputError unless it is whole, and this run's.
  model::Model load_best() const {
    const std::string name = folder_.best_model().string();
    model::Model best = model::parse_model(data::read_file(name), name);
    if (best.spec != plan_.data.spec) throw InputError(name + ": this is another run's model");
    return best;
  }

  /// Whether a resumed run's best model and its score still hold. If not, this puts them right.
  bool review_best() {
    std::optional<model::Model> best;
    std::string fault;
    try {
      best = load_best();
    } catch (const InputError& error) {
      fault = data::split(error.what(), '\n').front();
    }
    fault = std::ranges::max(gather(ranks_, fault));
    if (!fault.empty()) {
      spdlog::warn("{}\n  the best model is lost to this run, so the present one takes its place",
                   fault);
      if (ranks_.leads()) keep_earlier_file(folder_.best_model());
      progress_.best_step = -1;
    } else if (plan_.data_changed) {
      best_evaluation_ = evaluate_on_all_ranks(*best);
    }
    if (!best_evaluation_) return fault.empty();
    const double cer = best_evaluation_->scores.cer();
    if (cer == progress_.best_cer) return true;
    spdlog::warn("the best model's CER was {:.2f}%, and on the new validation data is {:.2f}%",
                 100 * progress_.best_cer, 100 * cer);
    progress_.best_cer = cer;
    progress_.base_cer = -1;
    progress_.validations_since_best = 0;
    if (easyocr_files_) easyocr_files_->forget_bests(progress_);
    return false;
  }

  void validate() {
    require_finite_steps();
    synchronize();
    const double started = progress_.seconds;
    model::Model model = current_model();
    const Evaluation evaluation = evaluate_on_all_ranks(model);
    model.calibration = calibration_ = fit_calibration(evaluation.lines);
    calibrated_step_ = progress_.step;
    const double cer = evaluation.scores.cer();
    const bool best = progress_.best_step < 0 || cer < progress_.best_cer;
    // A kill must not leave a model without a state, since that folder could not be resumed.
    if (progress_.best_step < 0) save();
    if (best) {
      folder_.save_model(folder_.best_model(), model);
      progress_.best_cer = cer;
      progress_.best_step = progress_.step;
      best_evaluation_ = evaluation;
    }
    progress_.validations_since_best = best ? 0 : progress_.validations_since_best + 1;
    progress_.last_cer = cer;
    if (progress_.step == 0 && !plan_.config.init.from.empty()) progress_.base_cer = cer;
    synchronize();
    progress_.validated_step = progress_.step;
    progress_.validated_seconds = progress_.seconds;
    progress_.validation_duration = progress_.seconds - started;

    const std::optional<double> loss = record(&evaluation.scores);
    if (easyocr_files_) easyocr_files_->record(model, evaluation, loss, progress_);
    save();
    log_validation(progress_, evaluation, loss);
    if (evaluation.read_nothing() &&
        progress_.step >= plan_.config.train.warmup_steps + StallWatch::kPatience) {
      warn_of_stall(progress_.step, "the model still predicts only blanks");
    }
  }

  void save() {
    require_finite_steps();
    const double started = progress_.seconds;
    const model::Model model = current_model();
    folder_.save_state({model.spec,
                        learner_.weights(),
                        learner_.optimizer_state(),
                        progress_,
                        {},
                        self_training_.teacher()});
    folder_.save_model(folder_.last_model(), model);
    synchronize();  // No rank ends the job while the leader is writing.
    saved_at_ = progress_.seconds;
    save_duration_ = saved_at_ - started;
  }

  void write_run_report() {
    const std::string name = folder_.best_model().string();
    try {
      if (!best_evaluation_) best_evaluation_ = evaluate_on_all_ranks(load_best());
      if (!ranks_.leads()) return;
      spdlog::info(
          "its confidence has a calibration error of {:.3f}, and of {:.3f} once calibrated",
          calibration_error(best_evaluation_->lines, {}),
          cross_validated_calibration_error(best_evaluation_->lines));
      const std::filesystem::path file = folder_.path() / "report.html";
      open_page(file).write(report_page(
          {name, *best_evaluation_, plan_.data.val, plan_.data.spec, folder_.metrics_file()}));
      spdlog::info("report: {}", file.string());
    } catch (const InputError& error) {
      throw std::runtime_error(error.what());  // No longer refused input: work has begun.
    }
  }

  const TrainingPlan& plan_;
  Ranks& ranks_;
  Learner& learner_;
  SelfTraining self_training_;
  RunFolder& folder_;
  std::optional<EasyOcrFiles> easyocr_files_;
  Progress progress_ = plan_.progress;
  StallWatch stall_watch_{plan_.config.train.warmup_steps};
  std::optional<Evaluation> best_evaluation_;
  model::Calibration calibration_;
  std::int64_t calibrated_step_ = -1;

  Clock::time_point start_ = Clock::now();
  int signal_ = 0;
  double seconds_waiting_ = 0;
  double saved_at_ = progress_.seconds;
  double save_duration_ = 0;
  /// A saved state holds losses unless its step had just been recorded.
  std::int64_t recorded_step_ = progress_.step - (progress_.loss_count > 0 ? 1 : 0);
  /// Of the last step.
  double rate_ = progress_.step == 0 ? 0
                                     : plan_.peak_rate * plan_.schedule.rate_factor(
                                                             progress_.step - 1, progress_.seconds);
  bool told_of_parts_ = false;
  std::optional<double> recent_loss_;
  std::int64_t non_finite_in_a_row_ = 0;
};

}  // namespace

int run_training_loop(const TrainingPlan& plan, Learner& learner, Teacher teacher,
                      RunFolder& folder) {
  return Trainer(plan, learner, std::move(teacher), folder).run();
}

}  // namespace crnn::app
