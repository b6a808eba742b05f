#pragma once

#include <string>
#include <vector>

#include "data/system/log.h"

namespace crnn::data {

/// Counts and names the files of an input folder that are not read.
class PassedOver {
 public:
  void add(const std::string& file);
  /// `wanted` is what the files are not, such as `images`. It is a warning unless all of them look
  /// like labels or notes.
  void report(const std::string& folder, const std::string& wanted, const Log& log) const;

 private:
  std::size_t count_ = 0;
  std::vector<std::string> unexpected_;  ///< The first few.
  std::vector<std::string> texts_;       ///< The first few labels and notes.
};

}  // namespace crnn::data
