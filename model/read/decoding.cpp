#include "model/read/decoding.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "ctc/decode/word_list.h"
#include "data/system/input_error.h"
#include "data/text/bidi.h"
#include "data/text/character_sets.h"
#include "data/text/languages.h"
#include "data/text/scripts.h"
#include "data/text/strings.h"
#include "model/read/arpa.h"
#include "model/read/pattern.h"

namespace crnn::model {
namespace {

using ctc::NgramModel;
using Labels = std::span<const int>;

auto naming(const char* option, const Host& host, const auto& parse) {
  try {
    return parse();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}{}: {}", host.option_prefix, option, error.what()));
  }
}

Text characters_named(const char* option, const std::string& typed, const ModelSpec& spec,
                      const Host& host) {
  const data::CharacterSet set =
      naming(option, host, [&] { return data::parse_character_set(typed); });
  // Characters are normalised one by one, so that a letter does not compose with a mark that
  // happens to be listed after it.
  Text characters;
  for (const char32_t c : set.listed) {
    characters +=
        spec.charset.contains(c) ? Text(1, c) : data::normalize({&c, 1}, spec.text.normalize);
  }
  for (const char32_t c : characters) {
    if (!spec.charset.contains(c))
      host.log.warn("{}{}: {} is not in the charset", host.option_prefix, option, data::quoted(c));
  }
  return characters + set.included;
}

/// The letters of the model's charset that none of `languages` uses.
Text foreign_letters(const std::string& languages, const ModelSpec& spec, const Host& host) {
  const data::Charset letters(data::letters_of_languages(languages));
  Text foreign;
  bool any_left = false;
  for (const char32_t c : spec.charset.characters()) {
    // The ordinal indicators are never blocked: Unicode calls them letters, but no alphabet lists
    // them.
    if (!data::is_letter(c) || c == U'ª' || c == U'º') continue;
    any_left |= letters.contains(c);
    if (!letters.contains(c)) foreign += c;
  }
  if (any_left) return foreign;
  throw InputError(
      fmt::format("{}lang: the model has no letter of {}", host.option_prefix, languages),
      "crnn info shows its charset; train a model on some lines of that language");
}

std::vector<int> blocked_classes(const DecodeOptions& options, const ModelSpec& spec,
                                 const Host& host) {
  const Text& all = spec.charset.characters();
  const Text allowed = options.allow ? characters_named("allow", *options.allow, spec, host) : all;
  const data::Charset is_allowed(allowed);
  const data::Charset is_blocked(
      characters_named("block", options.block, spec, host) +
      (options.lang ? foreign_letters(*options.lang, spec, host) : Text()));
  std::vector<int> blocked;
  for (int i = 0; i < std::ssize(all); ++i) {
    if (!is_allowed.contains(all[i]) || is_blocked.contains(all[i])) blocked.push_back(i + 1);
  }
  if (blocked.size() == all.size()) {
    throw InputError(fmt::format("{0}allow and {0}{1} leave no character", host.option_prefix,
                                 options.lang && options.block.empty() ? "lang" : "block"));
  }
  return blocked;
}

bool is_part_of_word(char32_t c) {
  return data::is_letter(c) || data::is_mark(c);
}

ctc::WordList read_word_list(const std::string& file, const ModelSpec& spec, const Host& host) {
  Text text = data::canonical_label(data::from_utf8(host.read_text(file)), spec.text);
  std::ranges::replace_if(text, std::not_fn(is_part_of_word), U' ');
  std::vector<std::vector<int>> words;
  std::vector<TextView> unspellable;
  for (const TextView word : data::split_words(text)) {
    if (std::ranges::all_of(word, [&](char32_t c) { return spec.charset.contains(c); })) {
      words.push_back(spec.charset.encode(data::to_display_order(word, spec.text.direction)));
    } else {
      unspellable.push_back(word);
    }
  }
  if (words.empty()) {
    throw InputError(file + ": there is no word here that the model's charset can spell",
                     "crnn info shows the charset");
  }
  if (!unspellable.empty()) {
    host.log.warn("{}: {} word(s) have characters outside the charset; the first is {}", file,
                  unspellable.size(), data::to_utf8(unspellable.front()));
  }
  std::vector<bool> letters = {false};
  for (const char32_t c : spec.charset.characters()) letters.push_back(is_part_of_word(c));
  return {std::move(words), std::move(letters)};
}

ctc::Prior with_language_model(const DecodeOptions& options, const ModelSpec& spec,
                               const Host& host) {
  const auto model = std::make_shared<const NgramModel>(
      parse_arpa(host.read_text(options.lm), options.lm, spec.text));
  const auto context = [model, charset = spec.charset](Labels labels) {
    return NgramModel::kLineStart +
           charset.decode(labels.last(std::min(labels.size(), model->order)));
  };
  const double weight = options.lm_weight;
  const double bonus = options.lm_bonus;
  return {[=](Labels labels) { return weight * model->log_probability(context(labels)) + bonus; },
          [=](Labels labels) {
            return weight * model->log_probability(context(labels) + NgramModel::kLineEnd);
          },
          model->order};
}

ctc::Prior within_words(const ctc::Prior& prior, ctc::WordList list) {
  const auto words = std::make_shared<const ctc::WordList>(std::move(list));
  return {[=](Labels labels) {
            return words->can_extend(labels) ? prior.extend(labels) : ctc::kImpossible;
          },
          [=](Labels labels) {
            return words->can_finish(labels) ? prior.finish(labels) : ctc::kImpossible;
          },
          std::max(prior.memory, words->longest() + 1)};
}

void add_pattern(Decoding& decoding, const std::string& pattern, const ModelSpec& spec,
                 const Host& host) {
  const ctc::Automaton& automaton = decoding.pattern.emplace(naming("pattern", host, [&] {
    return compile_pattern(data::normalize(data::from_utf8(pattern), data::Normalization::nfc),
                           spec, decoding.blocked_classes);
  }));
  std::set<int> used;
  for (const ctc::Automaton::State& state : automaton.states)
    used.insert(state.labels.begin(), state.labels.end());
  for (int label = 0; const char32_t c : spec.charset.characters()) {
    if (used.contains(++label)) continue;
    for (const data::Script script : data::kScripts) {
      const int same =
          spec.charset.class_of(data::homoglyph_in(script, c).value_or(c)).value_or(label);
      if (used.contains(same)) decoding.homoglyphs.emplace_back(label, same);
    }
  }
  if (spec.text.direction == data::Direction::rtl)
    host.log.warn("{}pattern is matched from left to right, as the line is printed",
                  host.option_prefix);
}

}  // namespace

Decoding open_decoding(const DecodeOptions& options, const ModelSpec& spec, const Host& host) {
  Decoding decoding{blocked_classes(options, spec, host), {}, {.memory = 0}, options.n_best};
  if (!options.beam && options.n_best == 1 && options.lm.empty() && options.words.empty()) {
    if (options.pattern) add_pattern(decoding, *options.pattern, spec, host);
    return decoding;
  }
  if (options.pattern) {
    throw InputError(
        fmt::format("{0}pattern has a search of its own", host.option_prefix),
        fmt::format("leave out {0}beam, {0}n-best, {0}lm and {0}words", host.option_prefix));
  }
  ctc::BeamOptions& beam = decoding.beam.emplace();
  beam.width = options.beam.value_or(std::max(beam.width, 2 * options.n_best));
  if (beam.width < options.n_best)
    throw InputError(fmt::format("{0}n-best is larger than {0}beam", host.option_prefix));
  if (!options.lm.empty()) decoding.prior = with_language_model(options, spec, host);
  if (!options.words.empty()) {
    decoding.prior = within_words(decoding.prior, read_word_list(options.words, spec, host));
    beam.cutoff *= 2;  // The listed word may need a letter that the network all but rules out.
  }
  return decoding;
}

}  // namespace crnn::model
