#include "model/train/tasks/lines/marked_pages.h"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "data/image/resize.h"
#include "data/page/formats/find_documents.h"
#include "data/sources/corrections.h"
#include "data/sources/segmented_lines.h"
#include "data/system/input_error.h"
#include "data/system/prefetcher.h"
#include "model/families/finder_network.h"

namespace crnn::model {

namespace fs = std::filesystem;
namespace {

data::Image shrunk(data::Image pixels, data::Size size) {
  return pixels.size() == size ? std::move(pixels) : data::resize_area(pixels, size);
}

/// It has no bands if its file marks no line. Throws InputError.
MarkedPage load(const data::Document& document, std::size_t index,
                const data::Corrections& corrections) {
  if (!document.error.empty()) throw InputError(document.error);
  auto [pixels, page] = data::load_page(document, index, 1);
  data::apply_segmentation(page, corrections);
  MarkedPage marked{document, page.size, page.fingerprint};
  marked.index = index;
  std::vector<double> heights;
  for (const data::Page::Line& line : page.lines) {
    if (const auto band = data::band_of(line.shape)) heights.push_back(band->height());
  }
  if (heights.empty()) return marked;
  std::ranges::sort(heights);
  // Shrinking a scan that is only a little too large would take time, and blur it.
  const double excess = heights[heights.size() / 2] / (1.4 * kFinderLineHeight);
  const double scale = excess > 1.4 ? 1 / excess : 1;
  const auto scaled = [&](int length) { return std::max(1, static_cast<int>(length * scale)); };
  marked.size = {scaled(page.size.width), scaled(page.size.height)};
  marked.line_height = heights[heights.size() / 2] * scale;
  for (const data::Page::Line& line : page.lines) {
    const data::LineShape shape = data::rescaled(line.shape, page.size, marked.size);
    if (auto band = data::band_of(shape)) {
      marked.bands.push_back(*std::move(band));
      marked.boxes.push_back(data::bounding_box(shape.outline));
    }
  }
  marked.cached = std::make_shared<data::Image>(shrunk(std::move(pixels), marked.size));
  return marked;
}

class Loader {
 public:
  Loader(const data::DatasetOptions& options, int threads, Log log)
      : options_(options),
        threads_(threads),
        log_(std::move(log)),
        room_(std::size_t{1'000'000} * options.cache_mb) {}

  std::vector<MarkedPage> pages_of(const data::SourceOptions& source) {
    if (source.path.empty())
      throw InputError("task=lines cannot learn from rendered lines", "give it ALTO or PAGE files");
    const std::string& encoding = source.encoding == "auto" ? options_.encoding : source.encoding;
    const auto is_unselected = [&](const std::string& file) {
      return file.find(source.select) == std::string::npos;
    };
    std::vector<data::Document> documents =
        data::list_documents({source.path}, {.encoding = encoding, .log = log_}, is_unselected);
    const data::Corrections corrections(
        data::find_page_corrections(options_.corrections, {&source.path, 1}), log_);
    std::set<std::pair<std::string, std::size_t>> complete;
    for (const auto& [fingerprint, page] : corrections.segmentations()) {
      if (page.is_complete && !page.lines.empty()) complete.emplace(page.scan, page.number - 1);
    }
    const auto is_complete = [&](const data::Document& document, std::size_t index) {
      return complete.contains({corrections.real_name(document.scan), index});
    };
    std::vector<std::pair<const data::Document*, std::size_t>> marked;
    std::size_t bare = 0;
    for (const data::Document& document : documents) {
      if (!document.error.empty()) marked.emplace_back(&document, 0);
      for (std::size_t i = 0; i < document.pages; ++i) {
        if ((document.is_xml() && !options_.complete_pages_only) || is_complete(document, i)) {
          marked.emplace_back(&document, i);
        } else {
          ++bare;
        }
      }
    }
    if (bare > 0 && !options_.complete_pages_only)
      log_.warn("{}: {} page(s) have no ALTO or PAGE, are not marked as complete, and are not used",
                source.path, bare);
    std::vector<MarkedPage> pages;
    std::vector<std::string> faults;
    data::Prefetcher<MarkedPage> loaded(
        [&](std::uint64_t i) { return load(*marked[i].first, marked[i].second, corrections); },
        {.workers = threads_, .lookahead = std::size_t{2} * threads_, .end = marked.size()});
    for (const auto& [document, index] : marked) {
      try {
        MarkedPage page = loaded.next();
        if (page.bands.empty()) {
          // It may be blank, or not marked yet, so its ink cannot be learnt as background.
          log_.warn("left out: {}: it marks no line", document->path);
          continue;
        }
        page.is_complete = source.complete || is_complete(*document, index);
        const std::size_t bytes = page.cached->samples.size();
        bytes <= room_ ? void(room_ -= bytes) : page.cached.reset();
        pages.push_back(std::move(page));
      } catch (const InputError& error) {
        faults.emplace_back(error.what());
      }
    }
    if (pages.empty() || static_cast<double>(faults.size()) >
                             options_.max_rejected * static_cast<double>(marked.size())) {
      throw faults.empty()
          ? InputError(source.path + ": found no page with marked lines",
                       "give a folder of scans with their ALTO or PAGE files, or mark pages as "
                       "complete in crnn review")
          : InputError(fmt::format("{}: {} of {} pages cannot be used; the first is {}",
                                   source.path, faults.size(), marked.size(), faults.front()),
                       "mend them, or raise data.max_rejected");
    }
    for (const std::string& fault : faults) log_.warn("left out: {}", fault);
    log_.info("{}: {} pages", source.path, pages.size());
    return pages;
  }

 private:
  const data::DatasetOptions& options_;
  int threads_;
  Log log_;
  std::size_t room_;
};

/// As for lines, `balance` evens out the source's folders.
std::vector<double> weights_of(const std::vector<MarkedPage>& pages,
                               const data::SourceOptions& source) {
  const auto folder_of = [](const MarkedPage& page) {
    return fs::path(page.document.path).parent_path();
  };
  std::map<fs::path, double> counts;
  for (const MarkedPage& page : pages) ++counts[folder_of(page)];
  std::vector<double> weights;
  weights.reserve(pages.size());
  for (const MarkedPage& page : pages)
    weights.push_back(std::pow(counts[folder_of(page)], -source.balance));
  const double scale =
      source.weight.value_or(pages.size()) / std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight *= scale;
  return weights;
}

void hold_out(MarkedPages& pages, double fraction, std::uint64_t seed, const Log& log) {
  std::set<std::pair<std::uint64_t, std::uint64_t>> scans;
  for (const MarkedPage& page : pages.train)
    scans.emplace(data::Random{seed, page.fingerprint}.next(), page.fingerprint);
  if (scans.size() < 2)
    throw InputError("there is only one page, so none can be held out",
                     "mark another, or set data.val");
  const auto count = std::clamp<std::size_t>(
      std::lround(fraction * static_cast<double>(scans.size())), 1, scans.size() - 1);
  std::set<std::uint64_t> chosen;
  for (auto scan = scans.begin(); chosen.size() < count; ++scan) chosen.insert(scan->second);
  std::vector<MarkedPage> train;
  std::vector<double> weights;
  for (std::size_t i = 0; i < pages.train.size(); ++i) {
    const bool is_held_out = chosen.contains(pages.train[i].fingerprint);
    if (!is_held_out) weights.push_back(pages.cumulative_weights[i]);
    (is_held_out ? pages.val : train).push_back(std::move(pages.train[i]));
  }
  pages.train = std::move(train);
  pages.cumulative_weights = std::move(weights);
  log.info("held out {} page(s) for validation", pages.val.size());
}

}  // namespace

std::shared_ptr<const data::Image> MarkedPage::pixels() const {
  return cached ? cached
                : std::make_shared<data::Image>(
                      shrunk(data::load_scan(document, index, 1).pixels, size));
}

const MarkedPage& MarkedPages::draw(data::Random& random) const {
  const auto found =
      std::ranges::lower_bound(cumulative_weights, random.uniform(0, cumulative_weights.back()));
  return train[found - cumulative_weights.begin()];
}

MarkedPages load_marked_pages(const data::DatasetOptions& options, std::uint64_t seed, int threads,
                              const Log& log) {
  if (options.train.empty())
    throw InputError("there is no data to train on",
                     "set data.train to a folder of scans with their ALTO or PAGE files");
  Loader loader(options, threads, log);
  MarkedPages pages;
  for (const data::SourceOptions& source : options.val)
    std::ranges::move(loader.pages_of(source), std::back_inserter(pages.val));
  for (const data::SourceOptions& source : options.train) {
    std::vector<MarkedPage> own = loader.pages_of(source);
    for (MarkedPage& page : own) page.augment = source.augment;
    std::ranges::copy(weights_of(own, source), std::back_inserter(pages.cumulative_weights));
    std::ranges::move(own, std::back_inserter(pages.train));
  }
  if (options.val.empty()) hold_out(pages, options.val_fraction, seed, log);
  std::partial_sum(pages.cumulative_weights.begin(), pages.cumulative_weights.end(),
                   pages.cumulative_weights.begin());
  for (const std::vector<MarkedPage>* side : {&pages.train, &pages.val}) {
    for (const MarkedPage& page : *side) {
      pages.fingerprint = data::Random{pages.fingerprint, page.fingerprint}.next();
      for (const data::Box& box : page.boxes)
        pages.fingerprint = data::fingerprint(
            fmt::format("{} {} {} {}", box.x, box.y, box.width, box.height), pages.fingerprint);
    }
  }
  return pages;
}

}  // namespace crnn::model
