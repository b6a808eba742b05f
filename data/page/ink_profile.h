#pragma once

#include <vector>

#include "data/image/raster.h"

namespace crnn::data {

/// How the ink of a line varies from left to right. It recognises a line on its page however the
/// two were cut, as long as neither was scaled.
class InkProfile {
 public:
  explicit InkProfile(const Image& line);

  /// Whether both show the same line.
  bool matches(const InkProfile& other) const;

 private:
  std::vector<float> columns_;  ///< Less their local mean, and of length 1 as a vector.
  int height_;
};

}  // namespace crnn::data
