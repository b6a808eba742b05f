#pragma once

#include <vector>

#include "data/image/raster.h"
#include "data/page/line_band.h"

namespace crnn::model {

/// A minus sign, a dash or a bullet is so little ink that the network may miss it. This extends
/// each line over such a mark just past its end on the grey page. The bullets of a list that hang
/// further out become lines of their own.
void add_end_marks(const data::Image& page, std::vector<data::LineBand>& bands);

}  // namespace crnn::model
