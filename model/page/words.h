#pragma once

#include "data/page/cut_line.h"
#include "data/page/page.h"
#include "model/read/reading.h"

namespace crnn::model {

/// The words of a line, in reading order, with their boxes on a page of size `page`. CTC places
/// each character at one column, so the words' edges are taken from the ink around those columns.
std::vector<data::Page::Word> place_words(const Reading& reading, const data::CutLine& line,
                                          data::Size page, bool right_to_left);

}  // namespace crnn::model
