#pragma once

#include "data/system/random.h"
#include "model/train/tasks/lines/marked_pages.h"

namespace crnn::model {

inline constexpr int kCropSide = 384;

/// A square of a page as the network is shown it, and the page's lines in its pixels.
struct Crop {
  data::Image pixels;
  std::vector<data::LineBand> bands;
};

/// Most crops show level lines at about the height that the finder looks for. The others show text
/// that is far smaller, larger or turned, as its first view of a page does. Some are mirrored.
/// A few show the back of the leaf, and have no lines. `strength` scales the changes of tone and
/// shape.
Crop random_crop(const MarkedPage& page, double strength, data::Random& random);

}  // namespace crnn::model
