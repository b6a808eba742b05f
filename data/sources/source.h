#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "data/image/line/scale.h"
#include "data/text/unicode.h"

namespace crnn::data {

struct Line {
  ScaledImage image;
  Text label;  ///< Canonical, in reading order.
};

/// Numbered lines, from files or rendered. The same index always gives the same line, on any
/// thread.
class Source {
 public:
  virtual ~Source() = default;

  /// Unset if the source is endless.
  virtual std::optional<std::uint64_t> size() const = 0;
  /// A cheap estimate of the line's padded width.
  virtual int expected_width(std::uint64_t index) const = 0;
  virtual Line line(std::uint64_t index, const Preprocessing& preprocessing) const = 0;
  /// For reports: the image's name, or else the line's number.
  virtual std::string name(std::uint64_t index) const { return "line " + std::to_string(index); }
};

using Sources = std::vector<std::shared_ptr<const Source>>;

}  // namespace crnn::data
