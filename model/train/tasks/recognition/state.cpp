#include "model/train/tasks/recognition/state.h"

#include <nlohmann/json.hpp>

#include "data/system/input_error.h"
#include "model/graph/training_layers.h"

namespace crnn::model {
namespace {

constexpr std::string_view kTeacherPrefix = "teacher/";

}  // namespace

TensorFile to_task_state(const RecognitionState& state) {
  TensorFile file{{}, to_metadata(state.spec)};
  for (const auto& [name, array] : state.teacher.weights)
    file.tensors[std::string(kTeacherPrefix) + name] = array;
  if (!state.teacher.weights.empty())
    file.metadata["teacher_step"] = std::to_string(state.teacher.step);
  if (state.split_unit == data::SplitUnit::page) file.metadata["split"] = "page";
  file.metadata["easyocr"] = nlohmann::json{{"best_accuracy", state.easyocr_bests.accuracy},
                                            {"best_norm_ed", state.easyocr_bests.norm_ed}}
                                 .dump();
  if (state.screening.step >= 0)
    file.metadata["screening"] = nlohmann::json{
        {"step", state.screening.step},
        {"left_out",
         state.screening.left_out}}.dump();
  return file;
}

RecognitionState recognition_state_of(const RunState& run, const std::string& source) {
  Metadata metadata = run.task.metadata;
  RecognitionState state{spec_from_metadata(metadata, source)};
  const Network network = network_of(state.spec.architecture);
  check_weights(run.weights, with_training_layers(network, run.weights), source);
  if (metadata["split"] != "page") state.split_unit = data::SplitUnit::image;

  Teacher& teacher = state.teacher;
  for (const auto& [name, array] : run.task.tensors) {
    teacher.weights[name.starts_with(kTeacherPrefix) ? name.substr(kTeacherPrefix.size()) : name] =
        array;
  }
  if (!teacher.weights.empty()) check_weights(teacher.weights, network, source);
  try {
    if (!teacher.weights.empty()) teacher.step = nlohmann::json::parse(metadata["teacher_step"]);
    if (metadata.contains("screening")) {
      const auto screening = nlohmann::json::parse(metadata["screening"]);
      state.screening = {screening.at("step"), screening.at("left_out")};
    }
    // Older states have no `easyocr` key, and store these two scores under `progress`.
    const auto bests =
        nlohmann::json::parse(metadata[metadata.contains("easyocr") ? "easyocr" : "progress"]);
    state.easyocr_bests = {bests.at("best_accuracy"), bests.at("best_norm_ed")};
  } catch (const nlohmann::json::exception&) {
    teacher.step = -1;
  }
  if (teacher.step < 0 || teacher.step > run.progress.step)
    throw InputError(source + ": the run's progress is damaged");
  return state;
}

}  // namespace crnn::model
