#pragma once

#include "data/augment/wear.h"

// What machines other than a press make of a line. Each changes its ink's coverage, 0 to 255.

namespace crnn::data {

void print_in_dots(cv::Mat& line, const Wear& wear);
void print_on_thermal_paper(cv::Mat& line, const Wear& wear);
void send_by_fax(cv::Mat& line, const Wear& wear);
void photocopy(cv::Mat& line, const Wear& wear);

}  // namespace crnn::data
