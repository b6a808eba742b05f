#include "model/page/finder/line_finder.h"

#include <fmt/format.h>

#include "data/image/color.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "model/backends/cpu/backend.h"
#include "model/builtin/base_model.h"
#include "model/families/finder_network.h"
#include "model/io/finder_file.h"
#include "model/page/finder/find_bands.h"
#include "model/read/open_model.h"

namespace crnn::model {

Weights open_finder_weights(const std::string& name) {
  if (name == kBaseModelName) return parse_finder(built_in_finder_bytes(), name);
  refuse_folder_as_model(name);
  return parse_finder(data::read_file(name), name);
}

LineFinder::LineFinder(const Weights& weights, FinderOptions options, int threads)
    : network_(cpu_backend(finder_network(), weights, threads)), options_(options) {}

std::vector<data::Page::Line> LineFinder::find(const data::Image& scan,
                                               data::Direction direction) const {
  const auto [bands, turns] =
      scan.channels == 1 ? find_bands(scan, network_, options_.upright)
                         : find_bands(data::with_channels(scan, 1), network_, options_.upright);
  if (std::ssize(bands) > kMaxLinesOnPage) {
    throw InputError(fmt::format("the page has over {} lines", kMaxLinesOnPage),
                     "cut it into parts");
  }
  std::vector<data::Page::Line> lines;
  for (int number = 0; const std::vector<std::size_t>& block : blocks_in_reading_order(
                           bands, scan.size(), turns, direction, options_.order)) {
    for (const std::size_t i : block) {
      data::Page::Line& line = lines.emplace_back();
      line.block = number;
      line.shape = data::in_whole_pixels(data::shape_of(bands[i]), scan.size());
    }
    ++number;
  }
  return lines;
}

}  // namespace crnn::model
