#include "model/train/run_state.h"

#include <nlohmann/json.hpp>
#include <yaml-cpp/yaml.h>

#include "data/system/input_error.h"

namespace crnn::model {
namespace {

constexpr std::string_view kOptimizerPrefix = "optimizer/";

/// These keys are stored in saved states, so they must not change.
void for_each_field(auto& progress, const auto& visit) {
  visit("step", progress.step);
  visit("seconds", progress.seconds);
  visit("batch_size", progress.batch_size);
  visit("lines_per_step", progress.samples_per_step);
  visit("data_fingerprint", progress.data_fingerprint);
  visit("skipped_steps", progress.skipped_steps);
  visit("infeasible_lines", progress.infeasible_samples);
  visit("loss_sum", progress.loss_sum);
  visit("loss_count", progress.loss_count);
  visit("validated_step", progress.validated_step);
  visit("validated_seconds", progress.validated_seconds);
  visit("validation_duration", progress.validation_duration);
  visit("last_cer", progress.last_error);
  visit("base_cer", progress.initial_error);
  visit("best_cer", progress.best_error);
  visit("best_step", progress.best_step);
  visit("validations_since_best", progress.validations_since_best);
}

Progress parse_progress(const std::string& text, const std::string& source) {
  Progress progress;
  try {
    const auto fields = nlohmann::json::parse(text);
    for_each_field(progress, [&](const char* key, auto& value) { fields.at(key).get_to(value); });
  } catch (const nlohmann::json::exception&) {
    progress.batch_size = 0;
  }
  if (progress.batch_size < 1 || progress.step < 0)
    throw InputError(source + ": the run's progress is damaged");
  return progress;
}

/// Older states have no `start` key, so the starting model is read from their config.
std::string start_in(const std::string& config, const std::string& source) {
  try {
    const auto start = YAML::Load(config)["init"]["from"].as<std::string>("");
    return start == "auto" ? "" : start;
  } catch (const YAML::Exception&) {
    throw InputError(source + ": the run's config is damaged");
  }
}

}  // namespace

std::string encode_state(const RunState& state) {
  Weights tensors = state.weights;
  for (const auto& [name, array] : state.optimizer)
    tensors[std::string(kOptimizerPrefix) + name] = array;
  tensors.insert(state.task.tensors.begin(), state.task.tensors.end());
  nlohmann::json progress;
  for_each_field(state.progress, [&](const char* key, auto value) { progress[key] = value; });
  Metadata metadata = state.task.metadata;
  metadata["progress"] = progress.dump();
  metadata["start"] = state.start;
  metadata["config"] = state.config;
  return encode_safetensors(tensors, metadata);
}

RunState parse_state(std::string_view bytes, const std::string& source) {
  TensorFile file = parse_safetensors(bytes, source);
  format_version_of(file.metadata, source);
  verify_checksum(file, source);
  RunState state;
  for (auto& [name, array] : file.tensors) {
    if (name.starts_with(kOptimizerPrefix)) {
      state.optimizer[name.substr(kOptimizerPrefix.size())] = std::move(array);
    } else {
      const bool is_tasks = name.find('/') != std::string::npos;
      (is_tasks ? state.task.tensors : state.weights)[name] = std::move(array);
    }
  }
  Metadata& metadata = state.task.metadata = std::move(file.metadata);
  state.progress = parse_progress(metadata["progress"], source);
  state.config = metadata["config"];
  state.start = metadata.contains("start") ? metadata["start"] : start_in(state.config, source);
  return state;
}

}  // namespace crnn::model
