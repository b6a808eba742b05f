#pragma once

#include <array>
#include <vector>

#include "data/page/line_band.h"
#include "model/page/finder/view.h"

namespace crnn::model {

struct TracedLine {
  data::LineBand band;  ///< In the view's pixels.
  double confidence = 0;
  double sideways = 0;     ///< The chance that its text runs up or down the view.
  double upside_down = 0;  ///< The chance that it is level, but upside down.
};

/// Groups the cells of a map into lines. Its time is linear in the cells.
std::vector<TracedLine> trace_lines(const ViewMap& map);

/// A cell's chances for each number of quarter turns.
std::array<double, 4> turns_in(const float* cell);

}  // namespace crnn::model
