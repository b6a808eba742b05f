#include "model/train/tasks/recognition/messages.h"

#include <fmt/format.h>

#include "model/train/loop_messages.h"
#include "model/train/tasks/recognition/model_choice.h"

namespace crnn::model {
namespace {

void warn_of_overlap(const RunData& data, const Log& log) {
  if (data.overlap == 0) return;
  log.warn("{} validation image(s) are also in the training data, so the scores are too good",
           data.overlap);
}

}  // namespace

void log_start(const TrainingOptions& asked, const TrainingOptions& chosen, const Log& log) {
  const bool by_default = asked.init.from == "auto";
  if (starts_from_built_in_base(chosen)) {
    log.info("starting from the built-in base model{}",
             by_default ? "; init.from=none declines it" : "");
  } else if (!chosen.init.from.empty()) {
    log.info("starting from the weights of {}", chosen.init.from);
  } else if (by_default) {
    log.info(
        "starting from random weights, since the config asks for a network of another shape than "
        "the built-in base's\n  "
        "to start from the base, leave out model.preset, backbone, channels, hidden and color");
  } else {
    log.info("starting from random weights");
  }
}

void log_plan(const RecognitionPlan& plan, const Log& log) {
  const std::uint64_t epoch_size = plan.sampler->epoch_size();
  const ModelSpec& spec = plan.data.spec;

  std::uint64_t val_lines = 0;
  for (const auto& source : plan.data.val) val_lines += *source->size();
  log.info("data: {} training lines, {} validation lines",
           epoch_size > 0 ? std::to_string(epoch_size) : "endless", val_lines);
  if (plan.data.unlabelled) log.info("data: {} unlabelled lines", *plan.data.unlabelled->size());
  warn_of_overlap(plan.data, log);
  log.info("model: {}, height {}{}, {} channels, {} hidden, {} classes",
           data::name_of(spec.architecture.family), spec.preprocessing.height,
           spec.preprocessing.normalize ? " with normalised lines" : "", spec.architecture.channels,
           spec.architecture.hidden, spec.charset.classes());

  log.debug("charset: {}", data::to_utf8(spec.charset.characters()));
  log_loop_plan(plan.loop, log);
}

void warn_of_stall(std::int64_t step, const std::string& symptom, const Log& log) {
  log.warn(
      "after {} steps {}\n  likely causes: labels that do not match their images (see crnn check "
      "--picture), images of several lines, a wrong text.direction, or a rate far too low or high "
      "(train.optimizer=muon with train.lr=auto is a safe start)",
      step, symptom);
}

void log_summary(const RecognitionPlan& plan, const TrainingResult& result, bool had_final_fit,
                 const Log& log) {
  const Progress& progress = result.progress;
  warn_of_overlap(plan.data, log);
  if (plan.data.rejected > 0) {
    log.warn("{} sample(s) were left out; train.log lists them", plan.data.rejected);
  }
  if (progress.infeasible_samples > 0) {
    log.warn(
        "{} line(s) had too few frames for their labels, and taught nothing; raise model.max_width",
        progress.infeasible_samples);
  }
  if (progress.initial_error >= 0 && progress.last_error > progress.initial_error) {
    log.warn(
        "the fine-tune ended worse than its base: CER {:.2f}%, against {:.2f}% at step 0\n  "
        "try a lower train.lr, init.freeze=features, or more data",
        100 * progress.last_error, 100 * progress.initial_error);
  }
  if (had_final_fit) {
    return log.info("CER {:.2f}% before the held-out lines were learnt: {}",
                    100 * progress.last_error, result.best_model.string());
  }
  log.info("best CER {:.2f}%, at step {}: {}", 100 * progress.best_error, progress.best_step,
           result.best_model.string());
}

}  // namespace crnn::model
