#include "data/dataset/split.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <spdlog/spdlog.h>

#include "data/base/random.h"

namespace crnn::data {
namespace {

/// The images' fingerprints, sorted and once each.
std::vector<std::uint64_t> contents_of(const DataEntries& entries) {
  std::vector<std::uint64_t> contents;
  for (const DataEntry& entry : entries) {
    for (const Sample& sample : entry.listing.samples) contents.push_back(sample.content);
  }
  std::ranges::sort(contents);
  contents.erase(std::ranges::unique(contents).begin(), contents.end());
  return contents;
}

/// Moves a seeded share of the images out of `train`. Copies of an image go together.
DataEntry hold_out(DataEntries& train, double share, std::uint64_t seed) {
  std::vector<std::uint64_t> chosen = contents_of(train);
  const auto count = std::max(1L, std::lround(share * static_cast<double>(chosen.size())));
  std::ranges::nth_element(chosen, chosen.begin() + count - 1, {},
                           [&](std::uint64_t content) { return Random{seed, content}.next(); });
  chosen.resize(count);
  std::ranges::sort(chosen);

  DataEntry held;
  std::unordered_set<std::uint64_t> taken;  // Several sources may select the same file.
  const auto is_chosen = [&](const Sample& sample) {
    return std::ranges::binary_search(chosen, sample.content);
  };
  for (DataEntry& entry : train) {
    auto& samples = entry.listing.samples;
    for (const Sample& sample : samples) {
      if (is_chosen(sample) && taken.insert(fingerprint(sample.image())).second) {
        held.listing.samples.push_back(sample);
      }
    }
    // A source keeps its last lines; the overlap is then reported like any other.
    if (!std::ranges::all_of(samples, is_chosen)) std::erase_if(samples, is_chosen);
  }
  spdlog::info("data.val is not set, so {} training lines are held out",
               held.listing.samples.size());
  return held;
}

}  // namespace

void hold_out_validation(Dataset& data, double share, std::uint64_t seed) {
  if (count_samples(data.train) > 0) {
    data.val.push_back(hold_out(data.train, share, seed));
    return;
  }
  spdlog::info("data.val is not set, so validation uses other lines from the same fonts and text");
  data.val = data.train;
  for (DataEntry& entry : data.val) entry.options.synth->lines.reset();
}

std::size_t count_overlap(const Dataset& data) {
  const std::vector<std::uint64_t> trained_on = contents_of(data.train);
  std::size_t overlap = 0;
  for (const DataEntry& entry : data.val) {
    overlap += std::ranges::count_if(entry.listing.samples, [&](const Sample& sample) {
      return std::ranges::binary_search(trained_on, sample.content);
    });
  }
  return overlap;
}

}  // namespace crnn::data
