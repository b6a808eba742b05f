#pragma once

#include <span>

#include "data/page/line_band.h"
#include "model/families/finder_network.h"
#include "model/train/step/loss.h"

namespace crnn::model {

/// A target has the map's channels, and then these weights of each cell in the loss.
enum TargetChannel : int {
  kCoreWeight = kFinderChannels,
  kLineWeight,     ///< For kDrop, kLogAscent and kLogDescent.
  kMayBeUnmarked,  ///< 1 if no marked line is near, on a page that may have others.
  kTargetChannels
};

/// Fills [rows, rows, kTargetChannels], which is all zeros, for a square image with these lines.
/// `is_complete` says that it has no others.
void draw_targets(std::span<const data::LineBand> bands, bool is_complete, int rows,
                  std::span<float> targets);

class MapLoss final : public Loss {
 public:
  Value compute(const Input& input) const override;
};

}  // namespace crnn::model
