#include "data/sources/duplicate_lines.h"

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "data/system/random.h"

namespace crnn::data {
namespace {

/// The intersection over union of two lines' boxes, or 0 if the lines are not duplicates. The match
/// is loose, since one file may give a box and the other a polygon.
double likeness(const Sample& a, const Sample& b) {
  if (a.store == b.store) return 0;
  const cv::Rect2d first = a.region()->box;
  const cv::Rect2d second = b.region()->box;
  const double shared = (first & second).area();
  const double overlap = shared / (first.area() + second.area() - shared);
  // The boxes of slanted neighbours overlap too, so a poor match needs the ID or the text as well.
  const double needed = a.key == b.key || a.label == b.label ? 0.3 : 0.7;
  return overlap >= needed ? overlap : 0;
}

/// Identifies a page by its image's path, for use before the images are opened. The extension is
/// ignored, since an export may hold a scan as both a JPEG and a PNG.
std::uint64_t page_by_name(const Sample& line) {
  const auto path = std::filesystem::absolute(line.image_file()).lexically_normal();
  return fingerprint(std::filesystem::path(path).replace_extension().native());
}

}  // namespace

std::vector<std::pair<Sample*, Sample*>> find_duplicate_lines(
    std::span<Sample* const> lines, const std::function<std::uint64_t(const Sample&)>& page_of) {
  std::unordered_map<std::uint64_t, std::vector<Sample*>> pages;
  std::vector<std::pair<Sample*, Sample*>> duplicates;
  for (Sample* line : lines) {
    std::vector<Sample*>& earlier = pages[page_of(*line)];
    // A file's lines are consecutive, and are never duplicates of each other.
    const auto others = std::ranges::subrange(
        earlier.begin(), std::ranges::partition_point(earlier, [&](const Sample* other) {
          return other->store != line->store;
        }));
    const auto score = [&](const Sample* other) { return likeness(*line, *other); };
    const auto best = std::ranges::max_element(others, {}, score);
    if (best != others.end() && score(*best) > 0) {
      duplicates.emplace_back(*best, line);
    } else {
      earlier.push_back(line);
    }
  }
  return duplicates;
}

void drop_duplicate_lines(Listing& listing, const Log& log) {
  std::vector<Sample*> lines;
  for (Sample& sample : listing.samples) {
    if (sample.region()) lines.push_back(&sample);
  }
  const auto worth = [](const Sample* line) {
    return std::pair(!trim(line->label).empty(), line->region()->corners);
  };
  std::unordered_set<const Sample*> dropped;
  std::string example;
  std::size_t differing = 0;
  for (auto [kept, other] : find_duplicate_lines(lines, page_by_name)) {
    if (worth(other) >= worth(kept)) std::swap(kept, other);
    if (worth(other).first && split_words(other->label) != split_words(kept->label)) {
      ++differing;
    } else if (dropped.insert(other).second && example.empty()) {
      example =
          fmt::format("{} is passed over for {}", other->place().text(), kept->place().text());
    }
  }
  if (differing > 0) {
    log.warn(
        "{} line(s) have different text in two XML files, and both are used; crnn check lists "
        "them\n  give the folder of the right files alone",
        differing);
  }
  if (dropped.empty()) return;
  log.warn("{} line(s) are in two XML files, and are used once: {}", dropped.size(), example);
  listing.keep_if([&](std::size_t i) { return !dropped.contains(&listing.samples[i]); });
}

}  // namespace crnn::data
