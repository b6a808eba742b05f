#include "app/train/run_data.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <set>

#include <spdlog/spdlog.h>

#include "app/train/model_choice.h"
#include "data/io/input_error.h"
#include "data/random.h"
#include "data/sources/checks.h"
#include "data/sources/discover.h"
#include "data/sources/file_source.h"
#include "data/sources/rejections.h"
#include "data/synth/synth_source.h"
#include "data/text/bidi.h"

namespace crnn {
namespace {

constexpr int kRenderedValidationLines = 300;

/// One entry of data.train or data.val: samples in files, or words to render.
struct Entry {
  SourceConfig config;
  Listing listing;
  std::optional<Corpus> corpus;
};
using Entries = std::vector<Entry>;

std::size_t count_samples(const Entries& entries) {
  std::size_t count = 0;
  for (const Entry& entry : entries) count += entry.listing.samples.size();
  return count;
}

/// Every label, and every word to be rendered.
std::vector<Text> texts_of(const Entries& entries) {
  std::vector<Text> texts;
  for (const Entry& entry : entries) {
    for (const Sample& sample : entry.listing.samples) texts.push_back(sample.label);
    if (entry.corpus) std::ranges::copy(entry.corpus->words(), std::back_inserter(texts));
  }
  return texts;
}

/// In code-point order.
Text characters_used(const Entries& entries) {
  std::set<char32_t> used;
  for (const Text& text : texts_of(entries)) used.insert(text.begin(), text.end());
  for (const Entry& entry : entries) {
    if (entry.corpus && entry.config.synth->max_words > 1) used.insert(U' ');
  }
  return {used.begin(), used.end()};
}

/// Takes the direction from the labels if it is `free`, and warns where they do not suit it.
void settle_direction(const std::vector<Text>& texts, bool free, Direction& direction) {
  if (prevailing_direction(texts) == Direction::rtl && direction == Direction::ltr) {
    if (free) {
      direction = Direction::rtl;
      spdlog::info("the labels are taken as right-to-left text in reading order");
    } else {
      spdlog::warn(
          "most labels are in a right-to-left script, but text.direction is ltr\n  that is "
          "right only if they are already reversed; otherwise set text.direction=rtl");
    }
  }
  const auto ambiguous = std::ranges::count_if(texts, [&](const Text& text) {
    return to_reading_order(to_display_order(text, direction), direction) != text;
  });
  if (ambiguous > 0) {
    spdlog::warn(
        "{} label(s) mix directions so that their look does not settle their order; even a "
        "perfect reading of them will differ",
        ambiguous);
  }
}

/// Reports what was left out, and refuses the run if that is all, or more than the share allowed.
std::size_t report_rejections(const char* key, const Entries& entries, double max_share) {
  std::vector<Rejection> rejected;
  for (const Entry& entry : entries) {
    rejected.insert(rejected.end(), entry.listing.rejected.begin(), entry.listing.rejected.end());
    if (!entry.corpus && entry.listing.samples.empty()) {
      throw InputError(std::format("{}: none of the {} samples of {} can be used:{}",
                                   entry.config.path, entry.listing.rejected.size(), key,
                                   summarize_rejections(entry.listing.rejected)));
    }
  }
  const std::size_t total = rejected.size() + count_samples(entries);
  if (static_cast<double>(rejected.size()) > max_share * static_cast<double>(total)) {
    throw InputError(
        std::format("{} of the {} samples of {} cannot be used:{}", rejected.size(), total, key,
                    summarize_rejections(rejected)),
        std::format("mend them, or raise data.max_rejected from {:g} to train without them",
                    max_share));
  }
  log_rejections(key, rejected, count_samples(entries));
  return rejected.size();
}

std::set<std::uint64_t> contents_of(const Entries& entries) {
  std::set<std::uint64_t> contents;
  for (const Entry& entry : entries) {
    for (const Sample& sample : entry.listing.samples) contents.insert(sample.content);
  }
  return contents;
}

/// Moves a seeded share of the images out of `train`. Copies of an image go together.
Entry hold_out(Entries& train, double share, std::uint64_t seed) {
  const std::set<std::uint64_t> contents = contents_of(train);
  std::vector<std::uint64_t> order(contents.begin(), contents.end());
  std::ranges::sort(order, {}, [&](std::uint64_t content) { return Random{seed, content}.next(); });
  order.resize(std::max(1L, std::lround(share * static_cast<double>(order.size()))));
  const std::set<std::uint64_t> chosen(order.begin(), order.end());

  Entry held;
  std::set<std::string> taken;
  const auto is_chosen = [&](const Sample& sample) { return chosen.contains(sample.content); };
  for (Entry& entry : train) {
    std::vector<Sample>& samples = entry.listing.samples;
    for (const Sample& sample : samples) {
      if (is_chosen(sample) && taken.insert(sample.image).second)
        held.listing.samples.push_back(sample);
    }
    // A source keeps its last lines; the overlap is then reported like any other.
    if (!std::ranges::all_of(samples, is_chosen)) std::erase_if(samples, is_chosen);
  }
  spdlog::info("data.val is not set, so {} training lines are held out",
               held.listing.samples.size());
  return held;
}

class Loader {
 public:
  Loader(const Config& config, const ModelSpec& spec, int threads)
      : config_(config),
        spec_(spec),
        threads_(threads),
        cache_(std::make_shared<ImageCache>(std::size_t{1024} * 1024 * config.data.cache_mb)) {}

  /// Reads the labels alone, so that a wrong path shows before any time goes into images.
  Entries list(const std::vector<SourceConfig>& sources) const {
    Entries entries;
    for (const SourceConfig& source : sources) {
      Entry& entry = entries.emplace_back(Entry{source, {}, {}});
      if (source.synth) {
        entry.corpus.emplace(source.synth->text, spec_.text);
        continue;
      }
      entry.listing = list_samples(
          source.path, {config_.data.encoding, config_.data.csv_quoting, source.select});
      if (source.fraction < 1) keep_fraction(entry.listing.samples, source);
      canonicalize_labels(entry.listing, spec_.text);
    }
    return entries;
  }

  void inspect(Entry& entry) const {
    inspect_images(entry.listing, spec_.preprocessing, *cache_, threads_);
  }

  std::shared_ptr<const Source> open(Entry entry, std::string_view purpose,
                                     std::size_t index) const {
    if (!entry.corpus)
      return std::make_shared<FileSource>(std::move(entry.listing.samples), cache_);
    const auto seed = static_cast<std::uint64_t>(config_.seed);
    return std::make_shared<SynthSource>(*entry.config.synth, *std::move(entry.corpus), spec_.text,
                                         spec_.preprocessing.height,
                                         Random{seed, fingerprint(purpose), index}.next());
  }

 private:
  void keep_fraction(std::vector<Sample>& samples, const SourceConfig& source) const {
    const std::size_t count = samples.size();
    const auto wanted =
        static_cast<std::size_t>(std::ceil(source.fraction * static_cast<double>(count)));
    std::vector<Sample> kept;
    for (std::size_t i = 0; i < count; ++i) {
      if (shuffled(i, count, config_.seed) < wanted) kept.push_back(std::move(samples[i]));
    }
    spdlog::info("{}: using {} of {} samples, as configured", source.path, kept.size(), count);
    samples = std::move(kept);
  }

  const Config& config_;
  const ModelSpec& spec_;
  int threads_;
  std::shared_ptr<ImageCache> cache_;
};

void keep_spellable(Entry& entry, const Charset& charset) {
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

}  // namespace

RunData load_run_data(const Config& config, ModelSpec spec, const ModelSpec* base, int threads) {
  if (config.data.train.empty()) {
    throw InputError("there is no training data",
                     "set data.train, as in: crnn train data.train=lines/");
  }
  RunData data{std::move(spec), {}, {}};
  const Loader loader(config, data.spec, threads);
  Entries train = loader.list(config.data.train);
  Entries val = loader.list(config.data.val);

  for (Entry& entry : train) {
    reject_long_labels(entry.listing, config.data.max_label_length);
    loader.inspect(entry);
    reject_narrow_images(entry.listing,
                         std::bind_front(width_for_frames, data.spec.architecture.backbone));
  }
  const bool has_base_charset = base != nullptr && !base->charset.characters().empty();
  data.spec.charset =
      choose_charset(config, has_base_charset ? &base->charset : nullptr, characters_used(train));
  data.spec.architecture.classes = data.spec.charset.classes();
  for (Entry& entry : train) keep_spellable(entry, data.spec.charset);
  data.rejected = report_rejections("data.train", train, config.data.max_rejected);
  settle_direction(texts_of(train), !config.text.direction, data.spec.text.direction);

  for (Entry& entry : val) {
    loader.inspect(entry);
    warn_of_unspellable_labels(entry.listing, data.spec.charset);
  }
  data.rejected += report_rejections("data.val", val, 1);
  if (val.empty() && count_samples(train) > 0) {
    val.push_back(hold_out(train, config.data.val_fraction, config.seed));
  } else if (val.empty()) {
    spdlog::info(
        "data.val is not set, so validation uses other lines from the same fonts and text");
    val = train;
    for (Entry& entry : val) entry.config.synth->lines.reset();
  }

  const std::set<std::uint64_t> trained_on = contents_of(train);
  for (Entry& entry : val) {
    data.overlap += std::ranges::count_if(entry.listing.samples, [&](const Sample& sample) {
      return trained_on.contains(sample.content);
    });
    if (entry.corpus && !entry.config.synth->lines)
      entry.config.synth->lines = kRenderedValidationLines;
    data.val.push_back(loader.open(std::move(entry), "val", data.val.size()));
  }

  // With no weights and no endless source, every line is as likely as any other.
  const bool by_size = std::ranges::none_of(train, [](const Entry& entry) {
    return entry.config.weight || (entry.corpus && !entry.config.synth->lines);
  });
  for (Entry& entry : train) {
    const double weight = entry.config.weight.value_or(1);
    const auto source = loader.open(std::move(entry), "train", data.train.size());
    data.train.push_back({source, by_size ? static_cast<double>(*source->size()) : weight});
  }
  return data;
}

}  // namespace crnn
