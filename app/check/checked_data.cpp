#include "app/check/checked_data.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <unordered_set>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "app/train/model_choice.h"
#include "data/io/input_error.h"
#include "data/sources/checks.h"
#include "data/sources/discover.h"
#include "data/sources/file_source.h"
#include "data/sources/rejections.h"
#include "data/synth/synth_source.h"
#include "data/text/bidi.h"

namespace crnn {
namespace {

void keep_fraction(Listing& listing, const SourceConfig& source, std::uint64_t seed) {
  const std::size_t count = listing.samples.size();
  const auto wanted =
      static_cast<std::size_t>(std::ceil(source.fraction * static_cast<double>(count)));
  listing.keep_if([&](std::size_t position) { return shuffled(position, count, seed) < wanted; });
  spdlog::info("{}: using {} of {} samples, as configured", source.path, wanted, count);
}

DataEntries read_labels(const std::vector<SourceConfig>& sources, const Config& config,
                        const TextSettings& text) {
  DataEntries entries(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const SourceConfig& source = sources[i];
    DataEntry& entry = entries[i];
    entry.config = source;
    if (source.synth) {
      entry.corpus.emplace(source.synth->text, text, config.data.encoding);
      continue;
    }
    entry.listing =
        list_samples(source.path, {config.data.encoding, config.data.csv_quoting, source.select,
                                   source.layout == "auto" ? config.data.layout : source.layout});
    if (source.fraction < 1) keep_fraction(entry.listing, source, config.seed);
    canonicalize_labels(entry.listing, text);
  }
  return entries;
}

/// In code-point order.
Text characters_used(const DataEntries& entries) {
  std::unordered_set<char32_t> used;
  for_each_text(entries, [&](const Text& text) { used.insert(text.begin(), text.end()); });
  for (const DataEntry& entry : entries) {
    if (entry.corpus && entry.config.synth->max_words > 1) used.insert(U' ');
  }
  Text characters(used.begin(), used.end());
  std::ranges::sort(characters);
  return characters;
}

void keep_spellable(DataEntry& entry, const Charset& charset) {
  reject_outside_charset(entry.listing, charset);
  if (!entry.corpus) return;
  entry.corpus->keep_words(
      [&](TextView word) {
        return std::ranges::all_of(word, [&](char32_t c) { return charset.contains(c); });
      },
      "is not in the charset", "add it to text.charset, or set text.charset: auto");
  if (entry.config.synth->max_words > 1 && !charset.contains(U' ')) {
    throw InputError("rendered lines of several words need a space in the charset",
                     "add it to text.charset, or set max_words: 1");
  }
}

/// Takes the direction from the labels if it is `free`, and warns where they do not suit it.
void settle_direction(const DataEntries& entries, bool free, Direction& direction) {
  DirectionVote vote;
  for_each_text(entries, [&](const Text& text) { vote.add(text); });
  if (free && direction == Direction::ltr && vote.winner() == Direction::rtl) {
    direction = Direction::rtl;
    spdlog::info("the labels are taken as right-to-left text in reading order");
  }
  if (direction == Direction::ltr && vote.right_to_left > 0) {
    spdlog::warn(
        "{} label(s) hold right-to-left letters, but text.direction is ltr\n  that is right only "
        "if they are already reversed; otherwise set text.direction=rtl",
        vote.right_to_left);
  }
  std::size_t ambiguous = 0;
  for_each_text(entries,
                [&](const Text& text) { ambiguous += survives_display(text, direction) ? 0 : 1; });
  if (ambiguous > 0) {
    spdlog::warn(
        "{} label(s) mix directions so that their look does not settle their order; even a "
        "perfect reading of them will differ",
        ambiguous);
  }
}

std::shared_ptr<const Source> open(DataEntry& entry, const CheckedData& data, Random random) {
  if (!entry.corpus)
    return std::make_shared<FileSource>(std::move(entry.listing.samples), data.cache);
  return std::make_shared<SynthSource>(*entry.config.synth, *std::move(entry.corpus),
                                       data.spec.text, data.spec.preprocessing.height,
                                       random.next());
}

}  // namespace

CheckedData check_data(const Config& config, ModelSpec spec, const ModelSpec* base, int threads) {
  if (config.data.train.empty()) {
    throw InputError("there is no training data",
                     "set data.train, as in: crnn train data.train=lines/");
  }
  using Clock = std::chrono::steady_clock;
  const auto started = Clock::now();
  // All the labels first, so that a wrong path shows before any time goes into images.
  DataEntries train = read_labels(config.data.train, config, spec.text);
  DataEntries val = read_labels(config.data.val, config, spec.text);
  const auto listed = Clock::now();

  auto cache = std::make_shared<ImageCache>(std::size_t{1024} * 1024 * config.data.cache_mb);
  for (DataEntry& entry : train) {
    reject_long_labels(entry.listing, config.data.max_label_length);
    inspect_images(entry.listing, spec.preprocessing, *cache, threads);
    reject_narrow_images(entry.listing,
                         std::bind_front(width_for_frames, spec.architecture.backbone));
  }
  for (DataEntry& entry : val) inspect_images(entry.listing, spec.preprocessing, *cache, threads);
  using Seconds = std::chrono::duration<double>;
  if (count_samples(train) + count_samples(val) > 0) {
    spdlog::info("read the labels in {:.1f} s and the images in {:.1f} s",
                 Seconds(listed - started).count(), Seconds(Clock::now() - listed).count());
  }

  const bool has_base_charset = base != nullptr && !base->charset.characters().empty();
  spec.charset =
      choose_charset(config, has_base_charset ? &base->charset : nullptr, characters_used(train));
  spec.architecture.classes = spec.charset.classes();
  for (DataEntry& entry : train) keep_spellable(entry, spec.charset);
  settle_direction(train, !config.text.direction, spec.text.direction);
  return {std::move(spec), std::move(train), std::move(val), std::move(cache)};
}

std::optional<std::string> find_refusal(const CheckedData& data, double max_rejected) {
  for (const auto& [key, entries] :
       {std::pair("data.train", &data.train), std::pair("data.val", &data.val)}) {
    for (const DataEntry& entry : *entries) {
      if (entry.corpus || !entry.listing.samples.empty()) continue;
      return fmt::format("{}: none of the {} samples of {} can be used:{}", entry.config.path,
                         entry.listing.rejected.size(), key,
                         summarize_rejections(entry.listing.rejected));
    }
  }
  const std::deque<Rejection> rejected = rejections_of(data.train);
  const std::size_t total = rejected.size() + count_samples(data.train);
  if (static_cast<double>(rejected.size()) <= max_rejected * static_cast<double>(total))
    return std::nullopt;
  return fmt::format(
      "{} of the {} samples of data.train cannot be used:{}\n  mend them, or raise "
      "data.max_rejected from {:g} to train without them",
      rejected.size(), total, summarize_rejections(rejected), max_rejected);
}

std::size_t count_samples(const DataEntries& entries) {
  std::size_t count = 0;
  for (const DataEntry& entry : entries) count += entry.listing.samples.size();
  return count;
}

std::deque<Rejection> rejections_of(const DataEntries& entries) {
  std::deque<Rejection> rejected;
  for (const DataEntry& entry : entries)
    std::ranges::copy(entry.listing.rejected, std::back_inserter(rejected));
  return rejected;
}

std::vector<std::uint64_t> contents_of(const DataEntries& entries) {
  std::vector<std::uint64_t> contents;
  for (const DataEntry& entry : entries) {
    for (const Sample& sample : entry.listing.samples) contents.push_back(sample.content);
  }
  std::ranges::sort(contents);
  contents.erase(std::ranges::unique(contents).begin(), contents.end());
  return contents;
}

void for_each_text(const DataEntries& entries, const std::function<void(const Text&)>& visit) {
  for (const DataEntry& entry : entries) {
    for (const Sample& sample : entry.listing.samples) visit(sample.label);
    if (entry.corpus) std::ranges::for_each(entry.corpus->words(), visit);
  }
}

std::vector<WeightedSource> open_training_sources(CheckedData& data, std::uint64_t seed) {
  // With no weights and no endless source, every line is as likely as any other.
  const bool by_size = std::ranges::none_of(data.train, [](const DataEntry& entry) {
    return entry.config.weight || (entry.corpus && !entry.config.synth->lines);
  });
  std::vector<WeightedSource> sources;
  for (DataEntry& entry : data.train) {
    const auto source = open(entry, data, {seed, fingerprint("train"), sources.size()});
    sources.push_back(
        {source, by_size ? static_cast<double>(*source->size()) : entry.config.weight.value_or(1)});
  }
  return sources;
}

std::vector<std::shared_ptr<const Source>> open_validation_sources(CheckedData& data,
                                                                   std::uint64_t seed) {
  constexpr int kRenderedLines = 300;
  std::vector<std::shared_ptr<const Source>> sources;
  for (DataEntry& entry : data.val) {
    if (entry.corpus && !entry.config.synth->lines) entry.config.synth->lines = kRenderedLines;
    sources.push_back(open(entry, data, {seed, fingerprint("val"), sources.size()}));
  }
  return sources;
}

}  // namespace crnn
