#include "model/train/tasks/recognition/train.h"

#include "data/system/input_error.h"
#include "data/text/text_file.h"
#include "model/device/torch/start_device.h"
#include "model/train/tasks/recognition/messages.h"
#include "model/train/tasks/recognition/model_choice.h"
#include "model/train/tasks/recognition/starting_weights.h"
#include "model/train/tasks/recognition/task.h"

namespace crnn::model {
namespace {

void require_same_model(const ModelSpec& now, const ModelSpec& saved, const RunFolder& folder) {
  if (now == saved) return;
  throw InputError(
      folder.path().string() +
          ": the charset, text settings or preprocessing now differ from the saved "
          "run's",
      "restore them, or start a new run with init.from=" + folder.last_model().string());
}

/// A resumed run keeps its whole charset, and not only the labels' scripts.
TrainingOptions with_saved_charset(TrainingOptions options) {
  if (head_mode(options) == HeadMode::scripts) options.init.head = HeadMode::merge;
  return options;
}

std::string opt_entry(const RecognitionPlan& plan, const Launch& launch, const RunFolder& folder) {
  if (!launch.write_opt_entry) return {};
  TrainingOptions chosen = plan.options;
  chosen.train = plan.loop.options;
  chosen.train.batch_size = plan.loop.progress.batch_size;
  return launch.write_opt_entry(chosen, plan.data.spec, folder.path().filename().string());
}

OpenedModel open_base(const InitOptions& init, const Log& log) {
  return open_model(
      {init.from, init.charset, {}},
      {log, "--", [](const std::filesystem::path& file) { return data::read_text_file(file); }});
}

}  // namespace

RecognitionResult train_recognizer(const TrainingOptions& asked, const Launch& launch,
                                   const Callbacks& callbacks) {
  const Log& log = callbacks.log;
  RunFolder folder(choose_run_folder(asked, launch.resume), launch.resume, launch.ranks->leads(),
                   log);
  const Compute compute = start_libtorch(asked.compute, launch.ranks, Work::training, log);

  RecognitionState state;
  const auto take_state = [&](const RunState& run, const std::string& source) {
    state = recognition_state_of(run, source);
  };
  const std::optional<RunState> saved =
      launch.resume ? folder.load_state(take_state) : std::nullopt;
  TrainingOptions options =
      with_start_chosen(asked, saved ? std::optional(saved->start) : std::nullopt);
  options.output = folder.path().string();
  if (!saved) log_start(asked, options, log);
  std::optional<OpenedModel> base;
  if (!saved && !options.init.from.empty()) base = open_base(options.init, log);

  const ModelSpec* earlier = saved ? &state.spec : base ? &base->model.spec : nullptr;
  RunData data = load_run_data(saved ? with_saved_charset(options) : options, earlier, compute,
                               state.split_unit, log);
  if (saved) require_same_model(data.spec, state.spec, folder);
  RecognitionPlan plan = make_plan(options, compute, std::move(data),
                                   saved ? std::optional(saved->progress) : std::nullopt);
  if (launch.write_config) plan.loop.config = launch.write_config(options);
  const Weights weights = saved ? Weights() : starting_weights(plan, std::exchange(base, {}), log);
  log_plan(plan, log);

  std::optional<EasyOcrFiles> easyocr_files;
  if (options.train.easyocr_files && launch.ranks->leads())
    easyocr_files.emplace(folder.path(), log);
  Callbacks own = callbacks;
  own.started = [&](const RunStart& start) {
    if (callbacks.started) callbacks.started(start);
    if (easyocr_files && !saved) easyocr_files->begin(plan, opt_entry(plan, launch, folder));
  };
  RecognitionTask task(plan, std::move(state), easyocr_files, log);
  RecognitionResult result{saved ? resume_training(task, plan.loop, *saved, folder, own)
                                 : start_training(task, plan.loop, weights, folder, own),
                           plan.data.spec,
                           plan.data.val,
                           {}};
  if (result.stopped) return result;
  const std::optional<Evaluation> evaluation = task.finish(result, folder, callbacks);
  result.stopped = !evaluation;
  result.evaluation = evaluation.value_or(Evaluation());
  return result;
}

}  // namespace crnn::model
