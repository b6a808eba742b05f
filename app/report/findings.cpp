#include "app/report/findings.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "data/text/bidi.h"
#include "data/text/character_names.h"
#include "data/text/look_alikes.h"

namespace crnn::app {
namespace {

using Kind = DataWarning::Kind;

struct Item {
  const data::Sample* sample;
  bool validation;
};

/// Training samples first.
std::vector<Item> items_of(const model::CheckedData& data) {
  std::vector<Item> items;
  items.reserve(data::count_samples(data.train) + data::count_samples(data.val));
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    for (const data::DataEntry& entry : *entries) {
      for (const data::Sample& sample : entry.listing.samples)
        items.push_back({&sample, entries == &data.val});
    }
  }
  return items;
}

Spread spread_of(const std::vector<Item>& items, int (*measure)(const data::Sample&)) {
  if (items.empty()) return {};
  std::vector<int> values;
  values.reserve(items.size());
  for (const Item& item : items) values.push_back(measure(*item.sample));
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return {std::ranges::min(values), *middle, std::ranges::max(values)};
}

std::map<char32_t, CharacterUse> count_characters(const model::CheckedData& data,
                                                  const std::vector<Item>& items) {
  std::unordered_map<char32_t, CharacterUse> uses;
  for (const auto& [sample, validation] : items) {
    for (const char32_t c : sample->label) {
      const auto [use, added] = uses.try_emplace(c);
      if (added) use->second.first = sample->place();
      ++(validation ? use->second.val : use->second.train);
    }
  }
  for (const data::DataEntries* entries : {&data.train, &data.val}) {
    for (const data::DataEntry& entry : *entries) {
      if (!entry.corpus) continue;
      const bool training = entries == &data.train;
      for (const Text& word : entry.corpus->words()) {
        for (const char32_t c : word) {
          ++(training ? uses[c].train : uses[c].val);
          uses[c].rendered |= training;
        }
      }
      if (entry.options.synth->max_words > 1) uses[U' '].rendered |= training;
    }
  }
  return {uses.begin(), uses.end()};
}

void examine_characters(const data::Charset& charset, Findings& findings) {
  Text alphabet;
  for (const auto& [c, use] : findings.characters) {
    alphabet += c;
    const auto add = [&](Kind kind, std::size_t count) {
      findings.warnings.push_back({kind, data::describe(c), count, use.first, c});
    };
    if (!use.rendered && use.train == 0 && use.val > 0) add(Kind::only_in_validation, use.val);
    if (!use.rendered && use.train > 0 && use.train < kRareBelow) add(Kind::rare, use.train);
    if (c != U' ' && (data::is_invisible(c) || c == U'\uFFFD'))
      add(Kind::invisible, use.train + use.val);
  }
  for (const char32_t c : charset.characters()) {
    if (!findings.characters.contains(c))
      findings.warnings.push_back({Kind::never_trained, data::describe(c), 0, {}, c});
  }
  findings.look_alike_groups = data::look_alike_groups(alphabet);
}

/// Merges warnings of the same kind and key into one, with a count.
class Tally {
 public:
  explicit Tally(std::vector<DataWarning>& warnings) : warnings_(warnings) {}

  template <typename Detail>
  void add(Kind kind, char32_t key, const data::Sample& sample, Detail detail) {
    const auto [entry, added] = positions_.try_emplace({kind, key}, warnings_.size());
    if (added) {
      warnings_.push_back({kind, detail(), 1, sample.place(), key});
    } else {
      ++warnings_[entry->second].count;
    }
  }

 private:
  std::vector<DataWarning>& warnings_;
  std::map<std::pair<Kind, char32_t>, std::size_t> positions_;
};

void examine_samples(const model::ModelSpec& spec, const std::vector<Item>& items,
                     std::vector<DataWarning>& warnings) {
  const data::StrayLetterFinder finder;
  const data::Preprocessing& image = spec.preprocessing;
  Tally tally(warnings);
  for (const Item& item : items) {
    const data::Sample& sample = *item.sample;
    for (const TextView word : data::split_words(sample.label)) {
      for (const auto& stray : finder.find(word)) {
        tally.add(Kind::stray_letter, stray.typed, sample, [&] {
          return fmt::format("{} in '{}', for U+{:04X}", data::describe(stray.typed),
                             data::to_utf8(word), static_cast<std::uint32_t>(stray.homoglyph));
        });
      }
    }
    const auto label = [&] { return "'" + data::to_utf8(sample.label) + "'"; };
    if (sample.typed) tally.add(Kind::normalized, 0, sample, label);
    if (!data::survives_display(sample.label, spec.text.direction)) {
      warnings.push_back({Kind::ambiguous_order, label(), 1, sample.place()});
    }
    if (sample.blank) tally.add(Kind::blank_image, 0, sample, [&] { return sample.image(); });
    if (const data::Region* region = sample.region()) {
      if (region->is_sliver)
        warnings.push_back({Kind::sliver_outline, sample.image(), 1, sample.place()});
      if (region->misses_baseline)
        warnings.push_back({Kind::baseline_outside, sample.image(), 1, sample.place()});
    }
    if (sample.label.size() > 1 && sample.size.height > 1.25 * sample.size.width &&
        sample.size.height * std::ssize(sample.label) > 3 * sample.size.width) {
      tally.add(Kind::upright_image, 0, sample, [&] { return sample.image(); });
    }
    if (image.max_width > 0 &&
        1.0 * sample.size.width / sample.size.height * image.height > 2 * image.max_width) {
      tally.add(Kind::squeezed_image, 0, sample, [&] { return sample.image(); });
    }
  }
}

/// Warns of images that occur more than once: as duplicates, in both training and validation, or
/// with conflicting labels.
void examine_copies(std::vector<Item> items, std::vector<DataWarning>& warnings) {
  std::ranges::stable_sort(items, {}, [](const Item& item) { return item.sample->identity; });
  for (auto first = items.begin(); first != items.end();) {
    const data::Sample& original = *first->sample;
    Tally tally(warnings);
    auto copy = first + 1;
    for (; copy != items.end() && copy->sample->identity == original.identity; ++copy) {
      const data::Sample& sample = *copy->sample;
      tally.add(copy->validation != first->validation ? Kind::overlap : Kind::duplicate_image, 0,
                sample, [&] {
                  return fmt::format("{} {} {}", sample.image(),
                                     sample.content == original.content ? "is the same as"
                                                                        : "shows the same line as",
                                     original.image());
                });
      if (sample.label == original.label) continue;
      tally.add(Kind::conflicting_labels, 0, sample, [&] {
        return fmt::format("'{}', but '{}' at {}", data::to_utf8(sample.label),
                           data::to_utf8(original.label), original.place().text());
      });
    }
    first = copy;
  }
}

}  // namespace

Findings examine(const model::CheckedData& data) {
  std::vector<Item> items = items_of(data);
  Findings findings;
  findings.width = spread_of(items, [](const data::Sample& sample) { return sample.size.width; });
  findings.height = spread_of(items, [](const data::Sample& sample) { return sample.size.height; });
  findings.scaled_width = spread_of(items, [](const data::Sample& sample) { return sample.width; });
  findings.label_length = spread_of(
      items, [](const data::Sample& sample) { return static_cast<int>(sample.label.size()); });
  findings.characters = count_characters(data, items);
  examine_characters(data.spec.charset, findings);
  examine_samples(data.spec, items, findings.warnings);
  examine_copies(std::move(items), findings.warnings);
  std::ranges::stable_sort(findings.warnings, [](const DataWarning& a, const DataWarning& b) {
    return std::pair(a.kind, b.count) < std::pair(b.kind, a.count);
  });
  return findings;
}

}  // namespace crnn::app
