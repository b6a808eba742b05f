#include "data/dataset/open_sources.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include "data/dataset/alphabet.h"
#include "data/dataset/file_source.h"
#include "data/synth/reusing_source.h"
#include "data/text/languages.h"
#include "data/text/look_alikes.h"
#include "data/text/scripts.h"

namespace crnn::data {
namespace {

std::shared_ptr<const Source> open(DataEntry& entry, const Dataset& data,
                                   const RenderOptions& options, Random random) {
  if (!entry.corpus) {
    return std::make_shared<FileSource>(std::move(entry.listing.samples), data.cache);
  }
  const SynthSettings& settings = *entry.options.synth;
  auto source = std::make_shared<SynthSource>(settings, *std::move(entry.corpus), options.text,
                                              options.preprocessing, random.next(), options.log);
  source->favour_fonts_like(options.crops, options.threads, options.log);
  const int reuse = settings.reuse.value_or(options.default_reuse);
  if (settings.lines || reuse == 1) return source;
  return std::make_shared<ReusingSource>(source, reuse);
}

/// Adds a source for each folder of the entry's images. `weight` is divided among them in
/// proportion to their line counts to the power 1 - `balance`.
void add_documents(DataEntry& entry, const Dataset& data, double weight,
                   std::vector<WeightedSource>& sources) {
  // The folders are sorted by name, so that the order does not depend on the file system.
  std::map<std::string, std::deque<Sample>> documents;
  for (Sample& sample : entry.listing.samples) {
    documents[std::filesystem::path(sample.image_file()).parent_path()].push_back(
        std::move(sample));
  }
  const auto weight_of = [&](const std::deque<Sample>& lines) {
    return std::pow(static_cast<double>(lines.size()), 1 - entry.options.balance);
  };
  double total = 0;
  for (const auto& [folder, lines] : documents) total += weight_of(lines);
  for (auto& [folder, lines] : documents) {
    const double own = weight * weight_of(lines) / total;
    sources.push_back(
        {std::make_shared<FileSource>(std::move(lines), data.cache), own, entry.options.augment});
  }
}

/// A word for each letter of the labels' language, and each digit, that `charset` has and the
/// labels lack. Without such lines a fine-tune learns that these characters never occur.
std::vector<Text> words_for_absent_characters(const Corpus& labels, const Charset& charset) {
  std::vector<Text> words;
  const Text& present = labels.alphabet();
  Random random{fingerprint("absent")};
  for (const char32_t c :
       merge_characters(letters_of_likeliest_languages(present), U"0123456789")) {
    if (!charset.contains(c) || present.find(c) != Text::npos || is_mark(c)) continue;
    const auto relative = nearest_relative(c, present);
    const auto is_like = [&](char32_t other) {
      return relative ? other == *relative
                      : is_letter(other) && script_of_letter(other) == script_of_letter(c);
    };
    std::vector<Text> hosts;
    std::ranges::copy_if(labels.words(), std::back_inserter(hosts),
                         [&](const Text& word) { return std::ranges::any_of(word, is_like); });
    Text word = hosts.empty() ? Text() : random.pick(hosts);
    const auto place = std::ranges::find_if(word, is_like) - word.begin();
    // A capital starts its word.
    const bool is_capital = to_lower(Text(1, c)) != Text(1, c);
    words.push_back(is_capital ? word.replace(0, place + 1, 1, c) : word.replace(place, 1, 1, c));
  }
  return words;
}

}  // namespace

std::vector<WeightedSource> open_training_sources(Dataset& data, const RenderOptions& options) {
  // With no weights and no endless source, every line is as likely as any other.
  const bool by_size = std::ranges::none_of(data.train, [](const DataEntry& entry) {
    return entry.options.weight || (entry.corpus && !entry.options.synth->lines);
  });
  std::vector<WeightedSource> sources;
  for (std::size_t i = 0; i < data.train.size(); ++i) {
    DataEntry& entry = data.train[i];
    const double weight = !by_size       ? entry.options.weight.value_or(1)
                          : entry.corpus ? *entry.options.synth->lines
                                         : static_cast<double>(entry.listing.samples.size());
    if (entry.options.balance > 0 && !entry.corpus) {
      add_documents(entry, data, weight, sources);
    } else {
      sources.push_back({open(entry, data, options, {options.seed, fingerprint("train"), i}),
                         weight, entry.options.augment});
    }
  }
  return sources;
}

Sources open_validation_sources(Dataset& data, const RenderOptions& options) {
  constexpr int kRenderedLines = 300;
  Sources sources;
  for (DataEntry& entry : data.val) {
    if (entry.corpus && !entry.options.synth->lines) entry.options.synth->lines = kRenderedLines;
    sources.push_back(
        open(entry, data, options, {options.seed, fingerprint("val"), sources.size()}));
  }
  return sources;
}

std::shared_ptr<const Source> open_unlabelled_source(Dataset& data) {
  Listing all;
  for (DataEntry& entry : data.unlabelled) all.append(std::move(entry.listing));
  if (all.samples.empty()) return nullptr;
  return std::make_shared<FileSource>(std::move(all.samples), data.cache);
}

std::shared_ptr<const Source> open_rendered_labels(const Dataset& data, SynthSettings settings,
                                                   const Charset& charset,
                                                   const RenderOptions& options) {
  constexpr std::size_t kMostWords = 8;
  std::vector<Text> labels;
  for_each_text(data.train, [&](const Text& label) { labels.push_back(label); });
  const Corpus own("the labels", labels);
  const std::size_t words = std::min(kMostWords, own.words().size() / labels.size());
  std::ranges::copy(words_for_absent_characters(own, charset), std::back_inserter(labels));
  DataEntries entries(1);
  const Corpus& corpus = entries[0].corpus.emplace(own.name(), labels);
  const bool can_join = charset.contains(U' ') || !corpus.has_spaces();
  settings.max_words = can_join ? static_cast<int>(words) + 1 : 1;
  settings.min_words = (settings.max_words + 1) / 2;
  settings.lines.reset();
  settings.everyday = 0;
  entries[0].options.synth = std::move(settings);
  keep_spellable(entries, charset, options.text.direction, options.log);
  return open(entries[0], data, options, {options.seed, fingerprint("labels")});
}

}  // namespace crnn::data
