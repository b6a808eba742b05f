#pragma once

#include <functional>
#include <vector>

#include "model/page/finder/trace_lines.h"

namespace crnn::model {

/// A view, with what the network sees in it.
struct Sight {
  View view;
  ViewMap map;
  std::vector<TracedLine> lines;  ///< In the view's coordinates.
};

/// Shows the network a view of one page.
using Look = std::function<Sight(const View&)>;

}  // namespace crnn::model
