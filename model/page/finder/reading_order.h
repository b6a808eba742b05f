#pragma once

#include <span>
#include <vector>

#include <opencv2/core/types.hpp>

namespace crnn::model {

/// Groups the lines of a level, left-to-right page into blocks, and gives the blocks in reading
/// order, each as its lines' indexes from the top.
std::vector<std::vector<std::size_t>> blocks_in_reading_order(std::span<const cv::Rect> lines);

}  // namespace crnn::model
