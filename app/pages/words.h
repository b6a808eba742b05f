#pragma once

#include "data/page/page.h"
#include "model/read/reading.h"

namespace crnn::app {

/// The words of a line, in reading order. CTC places each character at one column, so the ink
/// around those gives the edges. `to_page` maps the pixels of `crop` to the page's.
std::vector<data::Page::Word> place_words(const model::Reading& reading, const data::Image& crop,
                                          const cv::Matx23d& to_page, cv::Size page,
                                          bool right_to_left);

}  // namespace crnn::app
