#include "data/dataset/alphabet.h"

#include <algorithm>
#include <unordered_set>

#include "data/system/input_error.h"
#include "data/text/bidi.h"
#include "data/text/scripts.h"

namespace crnn::data {
namespace {

bool renders_spaces(const DataEntry& entry) {
  return entry.options.synth->max_words > 1 && entry.corpus->has_spaces();
}

}  // namespace

Text characters_used(const DataEntries& entries, Direction direction) {
  std::unordered_set<char32_t> used;
  const auto add = [&](const Text& text) { used.insert(text.begin(), text.end()); };
  for_each_text(entries, add);
  for (const DataEntry& entry : entries) {
    if (entry.corpus && renders_spaces(entry)) used.insert(U' ');
    if (direction == Direction::ltr) continue;
    for (const Sample& sample : entry.listing.samples)
      add(to_display_order(sample.label, direction));
    if (!entry.corpus) continue;
    // Whether a word's brackets are mirrored depends on its neighbours in the rendered line.
    for (const Text& word : entry.corpus->words()) add(mirrored(word));
  }
  Text characters(used.begin(), used.end());
  std::ranges::sort(characters);
  return characters;
}

void keep_spellable(DataEntries& entries, const Charset& charset, Direction direction,
                    const Log& log) {
  for (DataEntry& entry : entries) {
    reject_outside_charset(entry.listing, charset, direction);
    if (!entry.corpus) continue;
    entry.corpus->keep_words(
        [&](TextView word) {
          const auto is_known = [&](char32_t c) { return charset.contains(c); };
          return std::ranges::all_of(word, is_known) &&
                 (direction == Direction::ltr || std::ranges::all_of(mirrored(word), is_known));
        },
        direction == Direction::ltr ? "is not in the charset"
                                    : "is not in the charset, or its mirror image is not",
        "add it to text.charset, or set text.charset: auto", log);
    if (renders_spaces(entry) && !charset.contains(U' ')) {
      throw InputError("rendered lines of several words need a space in the charset",
                       "add it to text.charset, or set max_words: 1");
    }
  }
}

void choose_direction(const DataEntries& entries, bool free, Direction& direction, const Log& log) {
  DirectionVote vote;
  for_each_text(entries, [&](const Text& text) { vote.add(text); });
  if (free && direction == Direction::ltr && vote.winner() == Direction::rtl) {
    direction = Direction::rtl;
    log.info("the labels are taken as right-to-left text in reading order");
  }
  if (direction == Direction::ltr && vote.right_to_left > 0) {
    log.warn(
        "{} label(s) hold right-to-left letters, but text.direction is ltr\n  that is right only "
        "if they are already reversed; otherwise set text.direction=rtl",
        vote.right_to_left);
  }
  std::size_t ambiguous = 0;
  for_each_text(entries,
                [&](const Text& text) { ambiguous += survives_display(text, direction) ? 0 : 1; });
  if (ambiguous > 0) {
    log.warn(
        "{} label(s) mix directions so that their look does not settle their order; even a "
        "perfect reading of them will differ",
        ambiguous);
  }
}

void choose_one_script(const DataEntries& entries, bool& one_script, const Log& log) {
  // If at most this fraction of the words mix scripts, they are taken for typing errors.
  constexpr double kMaxTypoFraction = 0.01;
  if (!one_script) return;
  double words = 0;
  double mixed = 0;
  for_each_text(entries, [&](const Text& text) {
    for (const TextView word : split_words(text)) {
      ++words;
      mixed += mixes_scripts(word) ? 1 : 0;
    }
  });
  one_script = mixed <= kMaxTypoFraction * words;
  if (one_script) return;
  log.info(
      "{} of the labels' {} words mix scripts, so a reading may too; text.one_script sets that",
      mixed, words);
}

void warn_of_unspellable_labels(Listing labels, const Charset& charset, const Log& log) {
  labels.rejected.clear();
  reject_outside_charset(labels, charset, Direction::ltr);
  if (labels.rejected.empty()) return;
  const Rejection& first = labels.rejected.front();
  log.warn(
      "{} label(s) to be scored have characters outside the charset, which count as errors; "
      "the first:\n  {}: {}",
      labels.rejected.size(), first.place.text(), first.reason);
}

}  // namespace crnn::data
