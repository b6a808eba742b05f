#include "data/sources/segmented_lines.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "data/page/cut_line.h"
#include "data/page/formats/scan_file.h"
#include "data/system/file.h"
#include "data/system/folders.h"

namespace crnn::data {
namespace {

namespace fs = std::filesystem;

/// A sample's number is its position in `lines`.
class SegmentedStore final : public Store {
 public:
  explicit SegmentedStore(Segmentation page) : page_(std::move(page)) {
    page_.scan = fs::proximate(page_.scan);
    for (const Segmentation::Line& line : page_.lines) {
      const auto [x, y, width, height] = page_.box_of(line);
      const double unit = page_.size.width;
      regions_.push_back(
          {{x / unit, y / unit, width / unit, height / unit}, line.shape.outline.size()});
    }
  }

  Place place(const Sample& /*sample*/) const override { return {page_.scan, page_.number}; }
  std::string image_file(const Sample& /*sample*/) const override { return page_.scan; }
  std::string image(const Sample& sample) const override { return page_.scan + "#" + sample.key; }
  const Region* region(const Sample& sample) const override { return &regions_[sample.number]; }
  std::uint64_t page(const Sample& /*sample*/) const override { return page_.page; }
  LineIdentity identify(const Sample& sample) const override {
    return {0, page_.page, page_.box_of(page_.lines[sample.number])};
  }

  std::optional<std::string> fetch(const Sample& sample) const override {
    if (std::error_code error; !fs::is_regular_file(page_.scan, error)) return std::nullopt;
    return fmt::format("{} {}", page_.page, json_of(page_.lines[sample.number]).dump());
  }

  Image decode(const Sample& sample, std::string_view /*bytes*/, int channels) const override {
    Image line =
        cut_line(*square_pixels(channels), page_.size, page_.lines[sample.number].shape).pixels;
    if (line.samples.empty())
      throw InputError(image(sample) + ": the line's outline is not on the page");
    return line;
  }

 private:
  /// The last few pages are kept, for all threads, since a review asks for one line at a time.
  std::shared_ptr<const Image> square_pixels(int channels) const {
    using Entry = std::pair<std::pair<std::uint64_t, int>, std::shared_ptr<const Image>>;
    static std::mutex mutex;
    static std::deque<Entry> recent;
    const std::lock_guard lock(mutex);
    const std::pair key(page_.page, channels);
    if (const auto found = std::ranges::find(recent, key, &Entry::first); found != recent.end())
      return found->second;
    auto [pixels, page] =
        load_scan_of({}, open_scans(page_.scan), std::size_t{1} * page_.number - 1, channels);
    if (page.fingerprint != page_.page)
      throw InputError(page_.scan + ": this is not the image that its lines were drawn on");
    std::optional<Image> stretched = with_square_pixels(pixels, page.resolution);
    if (recent.size() > 3) recent.pop_front();
    return recent
        .emplace_back(key, std::make_shared<Image>(std::move(stretched ? *stretched : pixels)))
        .second;
  }

  Segmentation page_;
  std::vector<Region> regions_;
};

/// The positions of a page's samples in a listing.
struct PageSamples {
  std::vector<std::size_t> given;  ///< By XML files.
  std::vector<std::size_t> cut;
};

std::map<std::uint64_t, PageSamples> samples_by_page(const Listing& listing,
                                                     const Corrections& corrections) {
  std::map<std::string, std::uint64_t> by_scan;
  for (const auto& [page, segmentation] : corrections.segmentations())
    by_scan[segmentation.scan] = page;
  std::map<std::uint64_t, PageSamples> pages;
  for (std::size_t i = 0; i < listing.samples.size(); ++i) {
    const Sample& sample = listing.samples[i];
    if (sample.region() == nullptr) {
      pages[origin_in(read_head(sample.image_file())).page].cut.push_back(i);
    } else if (by_scan.contains(corrections.real_name(sample.image_file()))) {
      try {
        pages[sample.store->identify(sample).page].given.push_back(i);
      } catch (const InputError&) {
        continue;  // Whoever loads the page reports it.
      }
    }
  }
  return pages;
}

/// Whether a page that gave no sample belongs to the data all the same.
bool is_within(const Segmentation& page, std::span<const FolderIndex> folders) {
  return std::ranges::any_of(folders, [&](const FolderIndex& folder) {
    std::string own = real_folder(folder.path);
    if (own.ends_with('/')) own.pop_back();
    if (!own.ends_with("-lines")) return own == fs::path(page.scan).parent_path();
    own.resize(own.size() - std::string_view("-lines").size());
    return page.scan.starts_with(own + '/') || page.scan.starts_with(own + '.');
  });
}

/// Whether the XML file's lines are still those that the review began from. It warns if not.
bool is_current(const Segmentation& segmentation, std::span<const Box> given, const Log& log) {
  const std::uint64_t now = fingerprint_of_boxes(given);
  if (now == 0 || now == segmentation.was) return true;
  std::vector<Box> own;
  own.reserve(segmentation.lines.size());
  for (const Segmentation::Line& line : segmentation.lines)
    own.push_back(segmentation.box_of(line));
  if (now != fingerprint_of_boxes(own)) {
    log.warn(
        "{}: its XML file has other lines than were reviewed, so the outlines of the review are "
        "not applied",
        fs::proximate(segmentation.scan).string());
  }
  return false;
}

}  // namespace

bool apply_segmentation(Page& page, const Corrections& corrections) {
  const auto found = corrections.segmentations().find(page.fingerprint);
  if (found == corrections.segmentations().end()) return false;
  std::vector<Box> given;
  for (const Page::Line& line : page.lines) {
    if (line.shape.outline.size() >= 3) given.push_back(page.box_of(line));
  }
  if (!is_current(found->second, given, corrections.log())) return false;
  resegment(page, found->second);
  return true;
}

Sample sample_of(const Segmentation& page, const Segmentation::Line& line) {
  Segmentation alone = page;
  alone.lines = {line};
  return {std::make_shared<SegmentedStore>(std::move(alone)), line.id, line.label};
}

CutShape cut_shape_of(const Sample& sample) {
  const std::string bytes = read_regular_file(sample.image_file()).value_or("");
  if (std::optional<CutShape> shape = shape_in(bytes)) return *std::move(shape);
  const auto [x, y, width, height] = origin_in(bytes).box;
  return {{fmt::format("b{}_{}_{}", x, y, width), {corners_of({x, y, width - 1, height - 1}), {}}},
          {}};
}

void apply_segmentations(Listing& listing, const Corrections& corrections,
                         std::span<const FolderIndex> folders) {
  if (corrections.segmentations().empty()) return;
  std::map<std::uint64_t, PageSamples> pages = samples_by_page(listing, corrections);
  std::set<std::size_t> dropped;
  for (const auto& [fingerprint, page] : corrections.segmentations()) {
    const auto& [given, cut] = pages[fingerprint];
    if (given.empty() && cut.empty() && (page.was != 0 || !is_within(page, folders))) continue;
    std::map<std::string, Text> labels;
    std::vector<Box> boxes;
    for (const std::size_t i : given) {
      const Sample& sample = listing.samples[i];
      if (sample.store != listing.samples[given.front()].store) break;
      labels[sample.key] = sample.label;
      boxes.push_back(sample.store->identify(sample).box);
    }
    if (!is_current(page, boxes, corrections.log())) continue;
    dropped.insert(given.begin(), given.end());
    std::set<std::string> cut_ids;
    for (const std::size_t i : cut) {
      const std::string& id = *cut_ids.insert(cut_shape_of(listing.samples[i]).line.id).first;
      if (std::ranges::count(page.lines, id, &Segmentation::Line::id) == 0) dropped.insert(i);
    }
    const auto store = std::make_shared<SegmentedStore>(page);
    for (int i = 0; i < std::ssize(page.lines); ++i) {
      const Segmentation::Line& line = page.lines[i];
      if ((line.is_drawn && !cut_ids.contains(line.id)) || labels.contains(line.id))
        listing.samples.push_back(
            {store, line.id, line.is_drawn ? line.label : labels[line.id], i});
    }
  }
  listing.keep_if([&](std::size_t i) { return !dropped.contains(i); });
}

}  // namespace crnn::data
