#include "data/dataset/split.h"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "data/system/random.h"

namespace crnn::data {
namespace {

using KeyOf = std::uint64_t (*)(const Sample&);

std::uint64_t content_of(const Sample& sample) {
  return sample.content;
}

std::uint64_t identity_of(const Sample& sample) {
  return sample.identity;
}

std::uint64_t page_or_identity_of(const Sample& sample) {
  return sample.page != 0 ? sample.page : sample.identity;
}

/// Chooses groups at random, by `seed`, until they hold about `fraction` of the lines, and returns
/// their sorted keys. A group of several lines that holds over half of all lines is never chosen,
/// so the result may be empty.
std::vector<std::uint64_t> choose_groups(const DataEntries& entries, KeyOf group_of, KeyOf line_of,
                                         double fraction, std::uint64_t seed) {
  std::vector<std::array<std::uint64_t, 3>> lines;  // Random sort key, group, line.
  for (const DataEntry& entry : entries) {
    for (const Sample& sample : entry.listing.samples) {
      lines.push_back({Random{seed, group_of(sample)}.next(), group_of(sample), line_of(sample)});
    }
  }
  std::ranges::sort(lines);
  lines.erase(std::ranges::unique(lines).begin(), lines.end());

  const long wanted = std::lround(fraction * static_cast<double>(lines.size()));
  std::vector<std::uint64_t> chosen;
  long held = 0;
  for (auto first = lines.begin(); first != lines.end();) {
    const std::uint64_t group = (*first)[1];
    const auto end = std::find_if(first, lines.end(), [&](auto& line) { return line[1] != group; });
    const long size = end - std::exchange(first, end);
    if (size > 1 && 2 * size > std::ssize(lines)) continue;
    if (held > 0 && 2 * (wanted - held) < size) break;
    chosen.push_back(group);
    held += size;
  }
  std::ranges::sort(chosen);
  return chosen;
}

/// Moves a seeded fraction of the lines out of `train`.
DataEntry hold_out(DataEntries& train, double fraction, std::uint64_t seed, SplitUnit unit,
                   const Log& log) {
  const KeyOf line_of = unit == SplitUnit::page ? identity_of : content_of;
  KeyOf group_of = unit == SplitUnit::page ? page_or_identity_of : content_of;
  std::vector<std::uint64_t> chosen = choose_groups(train, group_of, line_of, fraction, seed);
  if (chosen.empty()) {
    log.warn("all the lines are from one page, so the scores will be too good for other pages");
    group_of = line_of;
    chosen = choose_groups(train, group_of, line_of, fraction, seed);
  }
  const auto is_chosen = [&](const Sample& sample) {
    return std::ranges::binary_search(chosen, group_of(sample));
  };

  DataEntry held;
  std::unordered_set<std::uint64_t> taken;  // Several sources may select the same file.
  std::unordered_set<std::uint64_t> pages;
  for (DataEntry& entry : train) {
    auto& samples = entry.listing.samples;
    for (const Sample& sample : samples) {
      if (is_chosen(sample) && taken.insert(fingerprint(sample.image())).second) {
        held.listing.samples.push_back(sample);
        if (sample.page == group_of(sample)) pages.insert(sample.page);
      }
    }
    // No source is left empty. Its lines then stay in both sets, which is reported as overlap.
    if (!std::ranges::all_of(samples, is_chosen)) std::erase_if(samples, is_chosen);
  }
  log.info("data.val is not set, so {} training lines are held out{}", held.listing.samples.size(),
           pages.empty() ? "" : fmt::format(", on {} whole page(s)", pages.size()));
  return held;
}

}  // namespace

void hold_out_validation(Dataset& data, double fraction, std::uint64_t seed, SplitUnit unit,
                         const Log& log) {
  if (count_samples(data.train) > 0) {
    data.val.push_back(hold_out(data.train, fraction, seed, unit, log));
    return;
  }
  log.info("data.val is not set, so validation uses other lines from the same fonts and text");
  data.val = data.train;
  for (DataEntry& entry : data.val) entry.options.synth->lines.reset();
}

std::size_t count_overlap(const Dataset& data) {
  std::vector<std::uint64_t> trained_on;
  for (const DataEntry& entry : data.train) {
    std::ranges::transform(entry.listing.samples, std::back_inserter(trained_on), identity_of);
  }
  std::ranges::sort(trained_on);
  std::size_t overlap = 0;
  for (const DataEntry& entry : data.val) {
    overlap += std::ranges::count_if(entry.listing.samples, [&](const Sample& sample) {
      return std::ranges::binary_search(trained_on, sample.identity);
    });
  }
  return overlap;
}

}  // namespace crnn::data
