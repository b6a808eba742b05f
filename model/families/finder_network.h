#pragma once

#include "model/graph/network.h"

namespace crnn::model {

/// The line finder's network is a small U-Net. It takes a grey image, and gives a map with a cell
/// for every four pixels each way.
Network finder_network();

inline constexpr int kFinderCell = 4;
/// The image's sides must be multiples of this.
inline constexpr int kFinderStride = 32;

/// It finds level lines of about this height, in pixels. Of other text it only reports where it is,
/// how large, and which way up, so that the page can be looked at again.
inline constexpr double kFinderLineHeight = 24;
inline constexpr double kLowestFinderLine = 10;
inline constexpr double kHighestFinderLine = 64;

/// What a cell of the map holds. Lengths are in units of kFinderLineHeight.
enum FinderChannel : int {
  kCore,       ///< The logit that it is in the strip just above a baseline.
  kDrop,       ///< There, the distance down to that baseline.
  kLogAscent,  ///< The logarithms of the line's reach above and below it.
  kLogDescent,
  kText,       ///< The logit that it is in any line, of any size or direction.
  kLogHeight,  ///< There, the logarithm of that line's height.
  kTurns,      ///< Four logits: that the line is turned anticlockwise by 0 to 3 quarters.
  kFinderChannels = kTurns + 4
};

}  // namespace crnn::model
