#pragma once

#include <filesystem>

#include "app/predict/evaluate.h"

namespace crnn {

struct ReportContent {
  std::string model_name;
  const Evaluation& evaluation;
  const Sources& sources;  ///< That the evaluation read.
  const ModelSpec& spec;
  std::filesystem::path metrics;  ///< A run's metrics.jsonl, for the curves; it need not exist.
};

/// One HTML page that needs no other file and runs no script.
void write_report(const std::filesystem::path& file, const ReportContent& content);

}  // namespace crnn
