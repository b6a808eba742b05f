#pragma once

#include <span>
#include <utility>

#include "data/page/line_band.h"
#include "data/sources/listing.h"
#include "model/read/reader.h"

// The geometry of the changes that a user makes to the lines of a page.

namespace crnn::app {

/// Moves the start or the end of the baseline. Throws InputError if too little of the line would be
/// left.
data::LineBand with_end_at(data::LineBand band, bool is_start, data::Point point);

/// How far along the line the point is, from 0 to 1.
double fraction_along(const data::LineBand& band, data::Point point);

/// The left part and the right one. Throws InputError near an end.
std::pair<data::LineBand, data::LineBand> split_at(const data::LineBand& band, data::Point point);

/// Throws InputError unless the two stand side by side.
data::LineBand joined(const data::LineBand& a, const data::LineBand& b);

/// A straight line, as high as the nearest of the `others`. It runs the way that one does. Throws
/// InputError if it is too short.
data::LineBand drawn_between(data::Point from, data::Point to,
                             std::span<const data::LineBand> others, data::Size page);

struct Place {
  std::size_t neighbour = 0;
  bool is_after = true;
};

/// Where a new line goes in the reading order of `others`, which must not be empty. That is next to
/// its neighbour in its column, or in its row if the page goes by rows there.
Place place_among(const data::LineBand& band, std::span<const data::LineBand> others,
                  bool right_to_left);

/// The parts of a line's text that are left and right of `fraction`. Words stay whole.
std::pair<Text, Text> split_text(const Text& text, double fraction, const data::Sample& line,
                                 const model::Reader& reader);

}  // namespace crnn::app
