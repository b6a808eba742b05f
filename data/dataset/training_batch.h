#pragma once

#include "data/dataset/checks.h"
#include "data/dataset/sampler.h"
#include "data/image/line/image_batch.h"

namespace crnn::data {

struct TrainingBatch {
  /// All padding counts as part of the lines. The network thus learns to ignore any amount of it,
  /// which other runtimes rely on, and needs no masks while it trains.
  ImageBatch images;
  std::vector<int> targets;         ///< Every line's classes in display order, end to end.
  std::vector<int> target_lengths;  ///< [lines]
};

struct BatchSettings {
  Charset charset;
  Direction direction = Direction::ltr;
  Preprocessing preprocessing;
  WidthForFrames width_for_frames;
  double augment = 1;  ///< The strength; 0 is none.
  /// Rounds batch widths up to one of eight for each doubling. This is for a device that tunes its
  /// kernels for every new shape.
  bool few_widths = false;
};

/// The lines of a step that one rank takes in one pass: every `count`th line, starting at `index`.
struct Shard {
  std::size_t index = 0;
  std::size_t count = 1;
};

/// Loads, augments and packs the lines. Augmentation never makes a line too narrow for its label.
/// For lines from files, every shard is as wide as the whole batch would be, so no rank waits.
TrainingBatch make_training_batch(std::span<const Draw> draws, const BatchSettings& settings,
                                  Shard shard = {});

}  // namespace crnn::data
