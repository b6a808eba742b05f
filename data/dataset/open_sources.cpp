#include "data/dataset/open_sources.h"

#include <algorithm>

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

}  // namespace crnn::data
