#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset/dataset_options.h"
#include "data/image/preprocessing.h"
#include "model/backends/backend.h"
#include "model/families/table.h"

// Every setting of a run, whichever dialect it was written in. An unset optional is `auto`.
// docs/config.md explains each key, and fields.h ties the keys to these members.

namespace crnn::app {

enum class Preset { small, easyocr_g2, easyocr_g1 };
enum class HeadMode { config, merge, reset };
enum class OptimizerKind { muon, adam, adadelta };

constexpr auto enum_names(Preset) {
  return data::names("small", "easyocr-g2", "easyocr-g1");
}
constexpr auto enum_names(HeadMode) {
  return data::names("config", "union", "reset");
}
constexpr auto enum_names(OptimizerKind) {
  return data::names("muon", "adam", "adadelta");
}

struct ComputeConfig {
  std::string device = "auto";
  std::optional<model::Precision> precision;
  std::optional<int> threads;
};

struct DataConfig : data::DatasetOptions {
  double augment = 1;
  std::optional<double> render_labels;
  std::optional<int> workers;
};

struct TextConfig {
  std::optional<Text> charset;
  std::optional<data::Normalization> normalize;
  std::optional<data::Direction> direction;
  std::optional<bool> lowercase;
  std::optional<bool> one_script;
};

struct ModelConfig {
  std::optional<Preset> preset;
  std::optional<model::FamilyId> backbone;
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

  bool operator==(const ModelConfig&) const = default;
};

struct InitConfig {
  std::string from = "auto";  ///< Empty for random weights, once it is settled.
  std::string charset;
  std::optional<HeadMode> head;
  std::vector<model::Part> freeze;
};

/// The run ends when the first of these is spent.
struct BudgetConfig {
  std::optional<double> epochs;
  std::optional<std::int64_t> steps;
  std::optional<double> minutes;
};

struct OptimizerConfig {
  OptimizerKind kind = OptimizerKind::muon;
  std::optional<double> lr;
  double beta1 = 0.9;
  double beta2 = 0.99;
  double rho = 0.95;
  double eps = 1e-8;
  std::optional<double> weight_decay;
  double clip = 5;
};

struct TrainConfig {
  BudgetConfig budget;
  std::optional<int> batch_size;
  int accumulate = 1;
  OptimizerConfig optimizer;
  int warmup_steps = 40;
  double decay = 0.6;
  double aux_weight = 0.3;
  bool extra_norms = true;
  std::optional<int> val_every;
  std::optional<double> save_minutes;
  int patience = 0;
  bool easyocr_files = false;
};

struct Config {
  std::optional<std::string> output;
  std::int64_t seed = 1;
  ComputeConfig compute;
  DataConfig data;
  TextConfig text;
  ModelConfig model;
  InitConfig init;
  TrainConfig train;
  data::SynthSettings synth;  ///< For `crnn synth`, or one more source of data.train.
};

}  // namespace crnn::app
