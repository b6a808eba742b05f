#pragma once

#include <ostream>

#include "app/predict/recognizer.h"

namespace crnn {

enum class OutputFormat { tsv, csv, jsonl };

constexpr auto enum_names(OutputFormat) {
  return names("tsv", "csv", "jsonl");
}

/// Writes one record for each input of `predict`. docs/predict.md describes the formats.
class PredictionWriter {
 public:
  PredictionWriter(std::ostream& out, OutputFormat format);

  void write(const std::string& path, const Reading& reading);
  void write_error(const std::string& path, const std::string& error);

 private:
  void write_row(std::initializer_list<std::string> cells);

  std::ostream& out_;
  OutputFormat format_;
};

}  // namespace crnn
