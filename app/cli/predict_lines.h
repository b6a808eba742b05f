#pragma once

#include <string>
#include <vector>

#include "app/output/records.h"
#include "data/system/log.h"
#include "model/device/compute.h"
#include "model/read/reader.h"

namespace crnn::app {

/// What `predict` is asked to do with line images.
struct LineJob {
  std::vector<std::string> inputs;  ///< As InputPaths takes them.
  std::string corrections;          ///< As data.corrections.
  RecordFormat format = RecordFormat::tsv;
  std::string output;  ///< Empty for standard output.
  bool resume = false;
  int batch_size = 1;
  std::uint64_t settings =
      0;  ///< A fingerprint of the model, and of the options that change results.
  std::vector<std::string> other_inputs;  ///< Files that must not be replaced.
  data::OnProgress progress;
};

/// Writes a record for each line. Only the leader reads standard input and writes. Gives the exit
/// code. Throws InputError before any work.
int predict_lines(const LineJob& job, const model::Reader& reader, const model::Compute& compute);

}  // namespace crnn::app
