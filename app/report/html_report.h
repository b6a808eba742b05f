#pragma once

#include <filesystem>

#include "model/evaluate/evaluate.h"

namespace crnn::app {

struct ReportContent {
  std::string model_name;
  const model::Evaluation& evaluation;
  const data::Sources& sources;  ///< The sources of the evaluated lines.
  const model::ModelSpec& spec;
  std::filesystem::path metrics;  ///< A run's metrics.jsonl, for the curves; it need not exist.
};

/// One HTML page that needs no other file and runs no script.
std::string report_page(const ReportContent& content);

}  // namespace crnn::app
