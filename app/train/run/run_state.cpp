#include "app/train/run/run_state.h"

#include <nlohmann/json.hpp>

#include "data/base/input_error.h"
#include "model/io/safetensors.h"
#include "model/training_layers.h"

namespace crnn::app {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Progress, step, seconds, batch_size, lines_per_step,
                                   data_fingerprint, skipped_steps, infeasible_lines, loss_sum,
                                   loss_count, validated_step, validated_seconds,
                                   validation_duration, last_cer, base_cer, best_cer, best_step,
                                   validations_since_best, best_accuracy, best_norm_ed)

namespace {

constexpr std::string_view kOptimizerPrefix = "optimizer/";
constexpr std::string_view kTeacherPrefix = "teacher/";

}  // namespace

std::string encode_state(const RunState& state) {
  model::Weights tensors = state.weights;
  for (const auto& [name, array] : state.optimizer) {
    tensors[std::string(kOptimizerPrefix) + name] = array;
  }
  for (const auto& [name, array] : state.teacher.weights) {
    tensors[std::string(kTeacherPrefix) + name] = array;
  }
  model::Metadata metadata = model::to_metadata(state.spec);
  metadata["progress"] = nlohmann::json(state.progress).dump();
  metadata["config"] = state.config;
  if (state.progress.split_unit == data::SplitUnit::page) metadata["split"] = "page";
  if (!state.teacher.weights.empty()) metadata["teacher_step"] = std::to_string(state.teacher.step);
  return model::encode_safetensors(tensors, metadata);
}

RunState parse_state(std::string_view bytes, const std::string& source) {
  model::TensorFile file = model::parse_safetensors(bytes, source);
  RunState state{model::spec_from_metadata(file.metadata, source), {}, {}, {}};
  model::verify_checksum(file, source);
  for (auto& [name, array] : file.tensors) {
    if (name.starts_with(kOptimizerPrefix)) {
      state.optimizer[name.substr(kOptimizerPrefix.size())] = std::move(array);
    } else if (name.starts_with(kTeacherPrefix)) {
      state.teacher.weights[name.substr(kTeacherPrefix.size())] = std::move(array);
    } else {
      state.weights[name] = std::move(array);
    }
  }
  model::check_weights(
      state.weights,
      model::with_training_layers(model::network_of(state.spec.architecture), state.weights),
      source);
  try {
    state.progress = nlohmann::json::parse(file.metadata["progress"]);
    if (!state.teacher.weights.empty()) {
      model::check_weights(state.teacher.weights, model::network_of(state.spec.architecture),
                           source);
      state.teacher.step = nlohmann::json::parse(file.metadata["teacher_step"]);
    }
  } catch (const nlohmann::json::exception&) {
    state.progress.batch_size = 0;
  }
  state.config = file.metadata["config"];
  if (file.metadata["split"] != "page") state.progress.split_unit = data::SplitUnit::image;
  if (state.progress.batch_size < 1 || state.progress.step < 0 || state.teacher.step < 0 ||
      state.teacher.step > state.progress.step) {
    throw InputError(source + ": the run's progress is damaged");
  }
  return state;
}

}  // namespace crnn::app
