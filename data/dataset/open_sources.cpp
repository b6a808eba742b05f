#include "data/dataset/open_sources.h"

#include <algorithm>

#include "data/dataset/alphabet.h"
#include "data/dataset/file_source.h"
#include "data/synth/reusing_source.h"

namespace crnn::data {
namespace {

std::shared_ptr<const Source> open(DataEntry& entry, const Dataset& data,
                                   const RenderOptions& options, Random random) {
  if (!entry.corpus) {
    return std::make_shared<FileSource>(std::move(entry.listing.samples), data.cache);
  }
  const SynthSettings& settings = *entry.options.synth;
  auto source = std::make_shared<SynthSource>(settings, *std::move(entry.corpus), options.text,
                                              options.height, random.next());
  source->favour_fonts_like(options.crops, options.threads);
  const int reuse = settings.reuse.value_or(options.default_reuse);
  if (settings.lines || reuse == 1) return source;
  return std::make_shared<ReusingSource>(source, reuse);
}

}  // namespace

std::vector<WeightedSource> open_training_sources(Dataset& data, const RenderOptions& options) {
  // With no weights and no endless source, every line is as likely as any other.
  const bool by_size = std::ranges::none_of(data.train, [](const DataEntry& entry) {
    return entry.options.weight || (entry.corpus && !entry.options.synth->lines);
  });
  std::vector<WeightedSource> sources;
  for (DataEntry& entry : data.train) {
    const auto source =
        open(entry, data, options, {options.seed, fingerprint("train"), sources.size()});
    sources.push_back({source, by_size ? static_cast<double>(*source->size())
                                       : entry.options.weight.value_or(1)});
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
  DataEntries entries(1);
  const Corpus& corpus = entries[0].corpus.emplace("the labels", labels);
  const std::size_t words = std::min(kMostWords, corpus.words().size() / labels.size());
  settings.max_words = charset.contains(U' ') ? static_cast<int>(words) + 1 : 1;
  settings.min_words = (settings.max_words + 1) / 2;
  settings.lines.reset();
  entries[0].options.synth = std::move(settings);
  keep_spellable(entries, charset, options.text.direction);
  return open(entries[0], data, options, {options.seed, fingerprint("labels")});
}

}  // namespace crnn::data
