#pragma once

#include <cstdint>
#include <unordered_map>

#include "model/evaluate/assessment.h"

namespace crnn::app {

/// Counts the characters and character pairs in the labels so far, to estimate how useful it would
/// be to label another line.
class Coverage {
 public:
  /// A `count` of -1 removes a label that was added before.
  void add(TextView label, int count = 1);

  /// How useful it would be to label the assessed line. It is high if the model is uncertain, and
  /// if the prediction has characters or pairs that few labels have. Adding labels never raises it.
  double gain(const model::Assessment& assessment) const;

 private:
  int seen(std::uint64_t gram) const;

  std::unordered_map<std::uint64_t, int> counts_;
};

}  // namespace crnn::app
