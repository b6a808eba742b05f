#pragma once

#include <string>
#include <vector>

#include "app/config/config.h"
#include "app/output/records.h"
#include "model/read/open_model.h"
#include "model/read/reader.h"

// Each subcommand is its arguments and a function that gives the exit code. They throw InputError
// for input that is refused before work begins.

namespace crnn::app {

struct TrainCommand {
  std::vector<std::string> config;  ///< [CONFIG] [KEY=VALUE ...]
  bool resume = false;
  bool print_config = false;
};

struct PredictCommand {
  model::ModelRequest model;
  ComputeConfig compute;
  std::vector<std::string> inputs;
  OutputFormat format = OutputFormat::tsv;
  std::string output;
  int batch_size = model::ReadOptions().batch_size;
  model::DecodeOptions decode;
  bool logits = false;
  bool resume = false;
};

struct EvalCommand {
  model::ModelRequest model;
  ComputeConfig compute;
  std::string data;
  std::string layout = "auto";
  std::string encoding = "auto";
  std::optional<bool> csv_quoting;
  int batch_size = model::ReadOptions().batch_size;
  model::DecodeOptions decode;
  bool json = false;
  std::string report;
};

struct LmCommand {
  model::ModelRequest model;
  std::vector<std::string> inputs;
  std::string encoding = "auto";
  int order = 6;
  std::string out;
};

struct DoctorCommand {
  bool json = false;
};

struct InfoCommand {
  model::ModelRequest model;
  bool json = false;
};

struct ExportCommand {
  model::ModelRequest model;
  std::string to;
  std::string out;
  std::string name = "crnn_model";
};

struct SynthCommand {
  std::vector<std::string> config;
  std::string out;
};

struct CheckCommand {
  std::vector<std::string> input;  ///< DATA or CONFIG, then [KEY=VALUE ...]
  bool json = false;
  bool list = false;
  std::string picture;
};

int run(const CheckCommand& command);
int run(const TrainCommand& command);
int run(const PredictCommand& command);
int run(const EvalCommand& command);
int run(const LmCommand& command);
int run(const DoctorCommand& command);
int run(const InfoCommand& command);
int run(const ExportCommand& command);
int run(const SynthCommand& command);

}  // namespace crnn::app
