#include "data/dataset/dataset.h"

#include <algorithm>
#include <chrono>
#include <cmath>

#include <fmt/format.h>

#include "data/dataset/file_source.h"
#include "data/dataset/identity.h"
#include "data/dataset/unlabelled_lines.h"
#include "data/sources/layouts/discover.h"
#include "data/sources/rejections.h"
#include "data/system/random.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

void keep_fraction(Listing& listing, const SourceOptions& source, std::uint64_t seed,
                   const Log& log) {
  const std::size_t count = listing.samples.size();
  const auto wanted =
      static_cast<std::size_t>(std::ceil(source.fraction * static_cast<double>(count)));
  listing.keep_if([&](std::size_t position) { return shuffled(position, count, seed) < wanted; });
  log.info("{}: using {} of {} samples, as configured", source.path, wanted, count);
}

DataEntries read_labels(const std::vector<SourceOptions>& sources, const DatasetOptions& options,
                        const TextSettings& text, std::uint64_t seed, const Log& log,
                        bool labelled = true) {
  DataEntries entries(sources.size());
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const SourceOptions& source = sources[i];
    DataEntry& entry = entries[i];
    entry.options = source;
    const std::string& encoding = source.encoding == "auto" ? options.encoding : source.encoding;
    check_encoding(encoding);
    if (source.synth) {
      entry.corpus.emplace(source.synth->text, text, encoding, log);
      continue;
    }
    entry.listing = list_samples(
        source.path, {encoding, options.csv_quoting, source.select,
                      source.layout == "auto" ? options.layout : source.layout,
                      source.label_column.empty() ? options.label_column : source.label_column,
                      options.text_index, options.corrections, /*keep_unlabelled=*/!labelled,
                      /*keep_duplicates=*/false, log});
    if (source.fraction < 1) keep_fraction(entry.listing, source, seed, log);
    if (labelled) canonicalize_labels(entry.listing, text);
  }
  return entries;
}

}  // namespace

Dataset load_dataset(const DatasetOptions& options, const LineFormat& format, std::uint64_t seed,
                     int threads, const Log& log) {
  using Clock = std::chrono::steady_clock;
  const auto started = Clock::now();
  // All labels are read first, so that a wrong path is reported before time is spent on images.
  DataEntries train = read_labels(options.train, options, format.text, seed, log);
  DataEntries val = read_labels(options.val, options, format.text, seed, log);
  DataEntries unlabelled =
      read_labels(options.unlabelled, options, format.text, seed, log, /*labelled=*/false);
  const auto listed = Clock::now();

  auto cache = std::make_shared<ImageCache>(std::size_t{1024} * 1024 * options.cache_mb);
  for (DataEntry& entry : train) {
    reject_long_labels(entry.listing, options.max_label_length);
    inspect_images(entry.listing, format.preprocessing, *cache, threads, format.for_training);
    reject_narrow_images(entry.listing, format.width_for_frames);
  }
  for (DataEntry& entry : val) inspect_images(entry.listing, format.preprocessing, *cache, threads);
  for (DataEntry& entry : unlabelled) {
    inspect_images(entry.listing, format.preprocessing, *cache, threads, format.for_training);
  }
  using Seconds = std::chrono::duration<double>;
  if (count_samples(train) + count_samples(val) > 0) {
    log.info("read the labels in {:.1f} s and the images in {:.1f} s",
             Seconds(listed - started).count(), Seconds(Clock::now() - listed).count());
  }

  Dataset data{std::move(train), std::move(val), std::move(cache), std::move(unlabelled)};
  identify_lines(data);
  filter_unlabelled_lines(data, log);
  return data;
}

std::optional<std::string> find_refusal(const Dataset& data, double max_rejected) {
  for (const auto& [key, entries] :
       {std::pair("data.train", &data.train), std::pair("data.val", &data.val)}) {
    for (const DataEntry& entry : *entries) {
      if (entry.corpus || !entry.listing.samples.empty()) continue;
      return fmt::format("{}: none of the {} samples of {} can be used:{}", entry.options.path,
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

void for_each_text(const DataEntries& entries, const std::function<void(const Text&)>& visit) {
  for (const DataEntry& entry : entries) {
    for (const Sample& sample : entry.listing.samples) visit(sample.label);
    if (entry.corpus) std::ranges::for_each(entry.corpus->words(), visit);
  }
}

std::uint64_t fingerprint_of(const Dataset& data) {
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
  for (const DataEntry& entry : data.unlabelled) {
    for (const Sample& sample : entry.listing.samples) add(sample.content);
  }
  return hash;
}

}  // namespace crnn::data
