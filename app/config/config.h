#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/image/preprocessing.h"
#include "data/synth/synth_settings.h"
#include "model/architecture.h"

// Every setting of a run, whichever dialect it was written in. An unset optional is `auto`.
// docs/config.md explains each key, and fields.h ties the keys to these members.

namespace crnn {

enum class Precision { fp32, bf16, fp16 };
enum class Preset { small, easyocr_g2, easyocr_g1 };
enum class HeadMode { config, merge, reset };
enum class Part { features, sequence };
enum class OptimizerKind { muon, adam, adadelta };

constexpr auto enum_names(Precision) {
  return names("fp32", "bf16", "fp16");
}
constexpr auto enum_names(Preset) {
  return names("small", "easyocr-g2", "easyocr-g1");
}
constexpr auto enum_names(HeadMode) {
  return names("config", "union", "reset");
}
constexpr auto enum_names(Part) {
  return names("features", "sequence");
}
constexpr auto enum_names(OptimizerKind) {
  return names("muon", "adam", "adadelta");
}

struct ComputeConfig {
  std::string device = "auto";
  std::optional<Precision> precision;
  std::optional<int> threads;
};

/// Either `path` or `synth` is set.
struct SourceConfig {
  std::string path;
  std::string layout = "auto";
  std::string select;
  double fraction = 1;
  std::optional<SynthSettings> synth;
  std::optional<double> weight;
};

struct DataConfig {
  std::vector<SourceConfig> train;
  std::vector<SourceConfig> val;
  double val_fraction = 0.1;
  double max_rejected = 0.1;
  int max_label_length = 10'000;
  std::string layout = "auto";
  std::string encoding = "auto";
  std::optional<bool> csv_quoting;
  double augment = 1;
  std::optional<int> workers;
  int cache_mb = 2048;
};

struct TextConfig {
  std::optional<Text> charset;
  std::optional<Normalization> normalize;
  std::optional<Direction> direction;
  std::optional<bool> lowercase;
};

struct ModelConfig {
  std::optional<Preset> preset;
  std::optional<Backbone> backbone;
  std::optional<int> height;
  std::optional<int> channels;
  std::optional<int> hidden;
  std::optional<bool> color;
  std::optional<ResizeFilter> resize;
  std::optional<int> max_width;
  std::optional<Padding> padding;
  std::optional<double> contrast;
};

struct InitConfig {
  std::string from;
  std::string charset;
  std::optional<HeadMode> head;
  std::vector<Part> freeze;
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
  SynthSettings synth;  ///< For `crnn synth`.
};

}  // namespace crnn
