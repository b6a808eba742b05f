#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset/dataset_options.h"
#include "data/image/line/preprocessing.h"
#include "model/device/compute.h"
#include "model/families/table.h"
#include "model/train/optim/optimizer_options.h"

// Every setting of a run. An unset optional is chosen for the data and the machine, and is `auto`
// in a config. docs/reference/config.md explains each, and app/config/fields.h ties the keys to
// these members.

namespace crnn::model {

/// What is learnt: to read the text of lines, or to find the lines of pages.
enum class TaskKind { text, lines };
enum class Preset { small, easyocr_g2, easyocr_g1 };
enum class HeadMode { config, merge, reset, scripts };

constexpr auto enum_names(TaskKind) {
  return data::names("text", "lines");
}
constexpr auto enum_names(Preset) {
  return data::names("small", "easyocr-g2", "easyocr-g1");
}
constexpr auto enum_names(HeadMode) {
  return data::names("config", "union", "reset", "scripts");
}
struct DataOptions : data::DatasetOptions {
  double augment = 1;
  std::optional<double> render_labels;
  std::optional<int> workers;
};

struct TextOptions {
  std::optional<Text> charset;
  std::optional<data::Normalization> normalize;
  std::optional<data::Direction> direction;
  std::optional<bool> lowercase;
  std::optional<bool> one_script;
};

struct ModelOptions {
  std::optional<Preset> preset;
  std::optional<FamilyId> backbone;
  std::optional<int> height;
  std::optional<int> channels;
  std::optional<int> hidden;
  std::optional<bool> color;
  std::optional<data::ResizeFilter> resize;
  std::optional<int> max_width;
  std::optional<data::Padding> padding;
  std::optional<double> contrast;
  std::optional<bool> normalize;
  std::optional<int> normalization_version;
};

struct InitOptions {
  /// `with_start_chosen` resolves `auto`. Empty then means random weights.
  std::string from = "auto";
  std::string charset;
  std::optional<HeadMode> head;
  std::vector<Part> freeze;
};

/// The run ends when the first of these is spent.
struct Budget {
  std::optional<double> epochs;
  std::optional<std::int64_t> steps;
  std::optional<double> minutes;
};

struct LoopOptions {
  Budget budget;
  std::optional<int> batch_size;
  int accumulate = 1;
  OptimizerOptions optimizer;
  int warmup_steps = 40;
  double decay = 0.6;
  double aux_weight = 0.3;
  bool extra_norms = true;
  std::optional<int> val_every;
  std::optional<double> save_minutes;
  int patience = 0;
  bool screen_labels = true;
  std::optional<bool> final_fit;
  bool easyocr_files = false;
};

struct TrainingOptions {
  TaskKind task = TaskKind::text;
  std::optional<std::string> output;
  std::int64_t seed = 1;
  ComputeOptions compute;
  DataOptions data;
  TextOptions text;
  ModelOptions model;
  InitOptions init;
  LoopOptions train;
  data::SynthSettings synth;  ///< For `crnn synth`, or one more source of data.train.
};

}  // namespace crnn::model
