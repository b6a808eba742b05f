#pragma once

#include <cstdint>
#include <unordered_map>

#include "model/evaluate/suspects.h"

namespace crnn::app {

/// What the labels so far show, and so what another line would add to them.
class Coverage {
 public:
  /// A `count` of -1 takes a label back.
  void add(TextView label, int count = 1);

  /// How much a line that reads so would teach: by the model's doubt, and by its characters and
  /// pairs of characters that few labels have. It only falls as labels are added.
  double gain(const model::Assessment& assessment) const;

 private:
  int seen(std::uint64_t gram) const;

  std::unordered_map<std::uint64_t, int> counts_;
};

}  // namespace crnn::app
