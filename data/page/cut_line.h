#pragma once

#include "data/image/raster.h"
#include "data/page/geometry.h"

namespace crnn::data {

struct CutLine {
  Image pixels;  ///< Empty if the outline encloses nothing of the page.
  Affine to_page;
};

/// Cuts a line out of its page, rotated so that its baseline, or else its stated direction, is
/// level. Whatever lies outside its outline gets the paper's colour. Throws InputError if the page
/// or the line is too large to be rotated.
CutLine cut_line(const Image& page, const LineShape& shape);

}  // namespace crnn::data
