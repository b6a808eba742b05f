#pragma once

#include <vector>

#include "data/image/raster.h"
#include "data/page/geometry.h"
#include "model/backends/backend.h"

namespace crnn::model {

/// One way to look at a page: a part of it, scaled, and turned so that some of its text is upright.
struct View {
  data::Box region;
  double scale = 1;
  int turns = 0;  ///< By how many quarters anticlockwise that text is turned on the page.
  bool is_mirrored = false;  ///< From left to right, after it is turned.
};

/// What the network sees in a view.
struct ViewMap {
  data::Size size;  ///< Of the view's image, in pixels, without its padding.
  data::Affine to_page;
  Array cells;  ///< [rows, columns, kFinderChannels]

  int rows() const { return static_cast<int>(cells.shape[0]); }
  int columns() const { return static_cast<int>(cells.shape[1]); }
  const float* cell(int row, int column) const {
    return &cells.values[(std::size_t{1} * row * columns() + column) * cells.shape[2]];
  }
};

/// A grey page at its full size and at each half of that, so that a small view costs little.
class PagePyramid {
 public:
  /// `page` must outlive it.
  explicit PagePyramid(const data::Image& page) : page_(page) {}

  ViewMap look(const View& view, const Backend& network);

 private:
  const data::Image& level(int number);

  const data::Image& page_;
  std::vector<data::Image> halves_;
};

inline float sigmoid(float logit) {
  return 1 / (1 + std::exp(-logit));
}

}  // namespace crnn::model
