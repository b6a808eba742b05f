#pragma once

#include "data/synth/synth_settings.h"

namespace crnn::data {

/// Either `path` or `synth` is set.
struct SourceOptions {
  std::string path;
  std::string layout = "auto";
  std::string encoding = "auto";
  std::string label_column;
  std::string select;
  double fraction = 1;
  double balance = 0;
  double augment = 1;     ///< Multiplies the run's augmentation strength.
  bool complete = false;  ///< For a line finder: whether its pages leave no line unmarked.
  std::optional<SynthSettings> synth;
  std::optional<double> weight;
};

/// docs/reference/config.md explains each option, under `data`.
struct DatasetOptions {
  std::vector<SourceOptions> train;
  std::vector<SourceOptions> val;
  std::vector<SourceOptions> unlabelled;
  double val_fraction = 0.1;
  double max_rejected = 0.1;
  bool complete_pages_only = false;  ///< For a line finder.
  int max_label_length = 10'000;
  std::string layout = "auto";
  std::string encoding = "auto";
  std::optional<bool> csv_quoting;
  std::string label_column;
  std::optional<int> text_index;
  std::string corrections = "auto";
  int cache_mb = 2048;
};

}  // namespace crnn::data
