#include "app/train/run_data.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include <spdlog/spdlog.h>

#include "app/check/checked_data.h"
#include "data/io/input_error.h"
#include "data/random.h"
#include "data/sources/rejections.h"

namespace crnn {
namespace {

std::size_t report_rejections(const char* key, const DataEntries& entries) {
  const std::deque<Rejection> rejected = rejections_of(entries);
  log_rejections(key, rejected, count_samples(entries));
  return rejected.size();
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

void supply_validation(CheckedData& data, const Config& config) {
  if (count_samples(data.train) > 0) {
    data.val.push_back(hold_out(data.train, config.data.val_fraction, config.seed));
    return;
  }
  spdlog::info("data.val is not set, so validation uses other lines from the same fonts and text");
  data.val = data.train;
  for (DataEntry& entry : data.val) entry.config.synth->lines.reset();
}

std::size_t count_overlap(const CheckedData& data) {
  const std::vector<std::uint64_t> trained_on = contents_of(data.train);
  std::size_t overlap = 0;
  for (const DataEntry& entry : data.val) {
    overlap += std::ranges::count_if(entry.listing.samples, [&](const Sample& sample) {
      return std::ranges::binary_search(trained_on, sample.content);
    });
  }
  return overlap;
}

std::uint64_t fingerprint_of(const CheckedData& data) {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t value) { hash = Random{hash, value}.next(); };
  for (const DataEntries* entries : {&data.train, &data.val}) {
    add(entries->size());
    for (const DataEntry& entry : *entries) {
      add(entry.listing.samples.size());
      add(entry.corpus ? entry.corpus->words().size() : 0);
      for (const Sample& sample : entry.listing.samples) add(sample.content);
    }
    for_each_text(*entries, [&](const Text& text) {
      add(text.size());
      for (const char32_t c : text) add(c);
    });
  }
  return hash;
}

}  // namespace

RunData load_run_data(const Config& config, ModelSpec spec, const ModelSpec* base, int threads) {
  CheckedData checked = check_data(config, std::move(spec), base, threads);
  if (const auto refusal = find_refusal(checked, config.data.max_rejected)) {
    throw InputError(*refusal);
  }
  RunData data{checked.spec, {}, {}};
  data.rejected = report_rejections("data.train", checked.train);
  data.rejected += report_rejections("data.val", checked.val);
  for (const DataEntry& entry : checked.val) {
    warn_of_unspellable_labels(entry.listing, data.spec.charset);
  }
  if (checked.val.empty()) supply_validation(checked, config);
  data.overlap = count_overlap(checked);
  data.fingerprint = fingerprint_of(checked);
  data.val = open_validation_sources(checked, config.seed);
  data.train = open_training_sources(checked, config.seed);
  return data;
}

}  // namespace crnn
