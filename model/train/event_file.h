#pragma once

#include <filesystem>
#include <fstream>

#include "model/export/protobuf.h"
#include "model/train/callbacks.h"
#include "model/train/progress.h"

namespace crnn::model {

/// A run's metrics in TensorBoard's format. Each start or resumption has a file of its own.
class EventFile {
 public:
  EventFile(const std::filesystem::path& folder, const Progress& start);

  void record(const Metrics& metrics);

 private:
  void write(std::int64_t step, ProtoMessage message);

  std::filesystem::path path_;
  std::ofstream file_;
  Progress last_;  ///< Where the speed was last measured.
};

}  // namespace crnn::model
