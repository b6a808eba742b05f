#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/dataset/dataset_options.h"
#include "data/page/document.h"
#include "data/page/line_band.h"
#include "data/page/page.h"
#include "data/system/log.h"
#include "data/system/random.h"
#include "model/evaluate/line_f1.h"

namespace crnn::model {

/// A page whose lines are marked. It is shrunk to the largest size that training shows it at.
struct MarkedPage {
  data::Document document;
  data::Size size;
  std::uint64_t fingerprint = 0;
  std::vector<data::LineBand> bands = {};
  std::vector<data::Box> boxes = {};  ///< Of the lines' outlines, for scoring.
  double line_height = 0;             ///< The median.
  std::shared_ptr<const data::Image> cached = {};
  std::size_t index = 0;     ///< Among the pages of its document.
  bool is_complete = false;  ///< Whether all that is not marked is known to be background.
  double augment = 1;        ///< Its source's augmentation multiplier.

  /// Grey. Throws InputError if the file has changed.
  std::shared_ptr<const data::Image> pixels() const;
};

/// A validation page, and the lines that a finder gives it.
struct ScoredPage {
  MarkedPage page;
  std::vector<data::LineBand> found;
  LineCounts counts;
};

/// The pages of a run.
struct MarkedPages {
  std::vector<MarkedPage> train;
  std::vector<double> cumulative_weights;  ///< Of `train`.
  std::vector<MarkedPage> val;
  std::uint64_t fingerprint = 0;

  const MarkedPage& draw(data::Random& random) const;
};

/// Checks every page, and holds some out if there is no `val`. Throws InputError.
MarkedPages load_marked_pages(const data::DatasetOptions& options, std::uint64_t seed, int threads,
                              const Log& log);

}  // namespace crnn::model
