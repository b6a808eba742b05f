#include "app/report/lines_page.h"

#include <fmt/format.h>

#include "app/report/html.h"
#include "data/image/resize.h"
#include "data/system/input_error.h"
#include "data/text/bidi.h"

namespace crnn::app {
namespace {

constexpr std::size_t kLinesInSection = 100;
/// Images are shrunk to twice their displayed height, which bounds the file's size.
constexpr double kMaxRows = 96;

std::string line_markup(const data::Sample& sample, const model::ModelSpec& spec) {
  const std::optional<std::string> bytes = sample.store->fetch(sample);
  if (!bytes) throw InputError(sample.image() + " no longer exists");
  data::Image given = sample.store->decode(sample, *bytes, spec.preprocessing.channels);
  const data::Image scaled = data::scale_image(given, spec.preprocessing, sample.image()).pixels;
  if (const double scale = kMaxRows / given.height; scale < 1) {
    given = data::resize_area(given, {cvCeil(scale * given.width), cvRound(kMaxRows)});
  }
  return fmt::format(
      "<div class=line><small><bdi>{}</bdi></small>{}{}<bdi class=text dir=\"{}\">{}</bdi></div>\n",
      escaped(sample.image()), picture(given, "the line as given"),
      picture(scaled, "the line as the network gets it"),
      data::runs_right_to_left(sample.label, spec.text.direction) ? "rtl" : "ltr",
      escaped(data::to_utf8(sample.label)));
}

std::string section(const char* title, const std::vector<const data::Sample*>& samples,
                    const model::ModelSpec& spec) {
  if (samples.empty()) return {};
  const std::size_t count = std::min(samples.size(), kLinesInSection);
  std::string markup = fmt::format("<h2>{}: {} of {}</h2>\n", title, count, samples.size());
  for (std::size_t i = 0; i < count; ++i) {
    markup += line_markup(*samples[i * samples.size() / count], spec);
  }
  return markup;
}

}  // namespace

std::string lines_page(const model::CheckedData& data) {
  std::vector<const data::Sample*> slivers;
  std::vector<const data::Sample*> others;
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    for (const data::DataEntry& entry : *entries) {
      for (const data::Sample& sample : entry.listing.samples) {
        const data::Region* region = sample.region();
        (region != nullptr && (region->is_sliver || region->misses_baseline) ? slivers : others)
            .push_back(&sample);
      }
    }
  }
  return html_page("Lines as given, and as the network gets them",
                   "<p>Rendered lines are left out; --picture shows them.</p>\n" +
                       section("Doubtful outlines", slivers, data.spec) +
                       section("Lines", others, data.spec));
}

}  // namespace crnn::app
