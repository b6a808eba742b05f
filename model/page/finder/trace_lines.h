#pragma once

#include <array>
#include <vector>

#include "data/page/line_band.h"
#include "model/page/finder/view.h"

namespace crnn::model {

struct TracedLine {
  data::LineBand band;  ///< In the view's pixels.
  double confidence = 0;
  std::array<double, 4> turns =
      {};  ///< The chance that its text is turned by each number of quarters.
};

/// Groups the cells of a map into lines. Its time is linear in the cells.
std::vector<TracedLine> trace_lines(const ViewMap& map);

/// A cell's chances for each number of quarter turns.
std::array<double, 4> turns_in(const float* cell);

}  // namespace crnn::model
