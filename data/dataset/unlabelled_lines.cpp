#include "data/dataset/unlabelled_lines.h"

#include <filesystem>
#include <unordered_set>

#include "data/page/page.h"

namespace crnn::data {
namespace {

void forgive_missing_labels(Dataset& data) {
  const auto key_of = [](const Place& place) {
    return Place{std::filesystem::absolute(place.file).lexically_normal(), place.line}.text();
  };
  std::unordered_set<std::string> places;
  for (const DataEntry& entry : data.unlabelled) {
    for (const Sample& sample : entry.listing.samples) places.insert(key_of(sample.place()));
  }
  for (DataEntry& entry : data.train) {
    std::erase_if(entry.listing.rejected, [&](const Rejection& rejection) {
      return (rejection.fault == Fault::missing_label || rejection.fault == Fault::empty_label) &&
             places.contains(key_of(rejection.place));
    });
  }
}

}  // namespace

void filter_unlabelled_lines(Dataset& data, const Log& log) {
  if (data.unlabelled.empty()) return;
  forgive_missing_labels(data);
  std::unordered_set<std::uint64_t> labelled;
  for (const DataEntries* entries : {&data.train, &data.val}) {
    for (const DataEntry& entry : *entries) {
      for (const Sample& sample : entry.listing.samples) labelled.insert(sample.content);
    }
  }
  for (DataEntry& entry : data.unlabelled) {
    std::deque<Sample>& samples = entry.listing.samples;
    const auto is_labelled = [&](const Sample& sample) {
      return labelled.contains(sample.content);
    };
    if (const std::size_t count = std::erase_if(samples, is_labelled); count > 0) {
      log.info("{}: {} line(s) are in data.train or data.val too, and are used only there",
               entry.options.path, count);
    }
    entry.listing.reject_if([](const Sample& sample) -> std::optional<Rejection> {
      if (!looks_like_page(sample.size)) return std::nullopt;
      return {{sample.place(), Fault::unreadable_image,
               "it looks like a whole page; crnn lines cuts pages into lines"}};
    });
    for (Sample& sample : samples) sample.label.clear();
  }
}

std::vector<Image> sample_crops(const Dataset& data) {
  constexpr std::size_t kMostCrops = 16;
  std::vector<const Sample*> all;
  for (const DataEntries* entries : {&data.train, &data.unlabelled}) {
    for (const DataEntry& entry : *entries) {
      for (const Sample& sample : entry.listing.samples) all.push_back(&sample);
    }
  }
  std::vector<Image> crops;
  const std::size_t count = std::min(all.size(), kMostCrops);
  crops.reserve(count);
  for (std::size_t i = 0; i < count; ++i) crops.push_back(all[i * all.size() / count]->pixels(1));
  return crops;
}

}  // namespace crnn::data
