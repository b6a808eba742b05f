#pragma once

#include <vector>

#include "data/image/raster.h"
#include "data/page/line_band.h"
#include "model/backends/backend.h"

namespace crnn::model {

/// The lines of a grey page, in no order, with the number of quarters anticlockwise by which most
/// of its text is turned.
struct FoundBands {
  std::vector<data::LineBand> bands;
  int turns = 0;
};

/// A small view of the page tells how large its text is and which way it runs. A second one, scaled
/// and turned to suit, gives its lines. Text of another size or direction gets a view of its own.
/// If the page `is_upright`, neither it nor a level line on it is turned.
FoundBands find_bands(const data::Image& page, const Backend& network, bool is_upright = false);

}  // namespace crnn::model
