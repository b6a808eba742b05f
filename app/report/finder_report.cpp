#include "app/report/finder_report.h"

#include <algorithm>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "app/report/chart.h"
#include "app/report/html.h"
#include "data/image/color.h"
#include "data/image/opencv.h"
#include "data/image/resize.h"
#include "data/page/opencv_points.h"

namespace crnn::app {
namespace {

data::Image drawn(const model::ScoredPage& scored) {
  constexpr double kLongestSide = 1100;
  const data::Size size = scored.page.size;
  const double scale = std::min(1.0, kLongestSide / std::max(size.width, size.height));
  const data::Size shown{std::max(1, cvRound(size.width * scale)),
                         std::max(1, cvRound(size.height * scale))};
  data::Image picture = data::with_channels(data::resize_area(*scored.page.pixels(), shown), 3);
  cv::Mat canvas = data::as_mat(picture);
  for (const data::LineBand& band : scored.page.bands) {
    cv::polylines(
        canvas,
        data::to_opencv<cv::Point>(data::rescaled(data::shape_of(band), size, shown).baseline),
        false, {0, 90, 220}, 2, cv::LINE_AA);
  }
  for (const data::LineBand& band : scored.found) {
    cv::polylines(
        canvas,
        data::to_opencv<cv::Point>(data::rescaled(data::shape_of(band), size, shown).outline), true,
        {220, 60, 0}, 1, cv::LINE_AA);
  }
  return picture;
}

std::string summary_of(const model::LineCounts& counts) {
  return fmt::format("Line F1 {:.3f}: {} of {} lines are found, and {} wrong ones.", counts.f1(),
                     counts.matched, counts.truths, counts.found - counts.matched);
}

}  // namespace

std::string finder_report(const std::string& model, std::span<const model::ScoredPage> pages,
                          const std::filesystem::path& metrics) {
  constexpr std::size_t kMostPages = 6;
  model::LineCounts all;
  std::vector<const model::ScoredPage*> worst;
  for (const model::ScoredPage& page : pages) {
    all.add(page.counts);
    worst.push_back(&page);
  }
  std::ranges::stable_sort(worst, {},
                           [](const model::ScoredPage* page) { return page->counts.f1(); });
  worst.resize(std::min(worst.size(), kMostPages));
  std::string body = fmt::format(
      "<p>{}</p>\n{}<h2>The worst pages</h2>\n<p>Marked baselines are blue, and found lines have a "
      "red outline.</p>\n",
      summary_of(all), draw_curves(metrics));
  for (const model::ScoredPage* page : worst) {
    const std::string& name = page->page.document.path;
    body += fmt::format("<h3>{}</h3>\n<p>{}</p>\n{}\n", escaped(name), summary_of(page->counts),
                        picture(drawn(*page), name));
  }
  return html_page(model, body);
}

}  // namespace crnn::app
