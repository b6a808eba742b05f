#pragma once

#include <string>
#include <vector>

#include "data/page/page.h"
#include "data/text/text_settings.h"
#include "model/backends/backend.h"
#include "model/page/finder/reading_order.h"

namespace crnn::model {

inline constexpr int kMaxLinesOnPage = 3000;

/// The weights of `base`, which is the built-in line finder, or of a file. Throws InputError.
Weights open_finder_weights(const std::string& name);

struct FinderOptions {
  ReadingOrder order = ReadingOrder::automatic;
  bool upright = false;  ///< That the pages are, so that the finder need not judge it.
};

/// Finds the lines of pages, on the CPU. Any number of threads may use it at once.
class LineFinder {
 public:
  LineFinder(const Weights& weights, FinderOptions options, int threads = 1);

  /// The lines in reading order, with their shapes and blocks. Throws InputError, without the
  /// page's name, if there are over kMaxLinesOnPage.
  std::vector<data::Page::Line> find(const data::Image& scan, data::Direction direction) const;

 private:
  Backend network_;
  FinderOptions options_;
};

}  // namespace crnn::model
