#pragma once

#include <optional>

#include "data/image/raster.h"
#include "data/page/geometry.h"

namespace crnn::data {

struct CutLine {
  Image pixels;  ///< Empty if the outline encloses nothing of the page.
  Affine
      from_level;  ///< From the crop, as it would be if it had not been straightened, to the page.
  std::vector<double> bend = {};  ///< For each column, how far it was moved up. Empty if none was.
  double baseline = 0;            ///< Its row in `pixels`, if there is a bend.

  Point to_page(Point point) const;
};

/// Cuts a line out of its page, rotated so that its baseline, or else its stated direction, is
/// level. A baseline that is clearly curved is made straight. Whatever lies outside the outline
/// gets the paper's colour.
CutLine cut_line(const Image& page, const LineShape& shape);

/// The scan, stretched so that its pixels are square, as a fax's are not. Nothing if they are
/// square already. Throws InputError, without a place, if the result would be too large.
std::optional<Image> with_square_pixels(const Image& scan, Resolution resolution);

/// Cuts a line out of such a `stretched` scan. `shape` and the result's `to_page` are in the pixels
/// of the scan before, which has `size`.
CutLine cut_line(const Image& stretched, Size size, const LineShape& shape);

}  // namespace crnn::data
