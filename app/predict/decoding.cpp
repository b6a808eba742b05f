#include "app/predict/decoding.h"

#include <algorithm>

#include <spdlog/spdlog.h>

#include "app/predict/arpa.h"
#include "ctc/decode/word_list.h"
#include "data/io/input_error.h"
#include "data/text/bidi.h"
#include "data/text/text_file.h"

namespace crnn {
namespace {

using ctc::NgramModel;
using Labels = std::span<const int>;

Text characters_named(const char* flag, const std::string& typed, const ModelSpec& spec) {
  // One by one, so that a letter does not compose with a mark that happens to be listed after it.
  Text characters;
  for (const char32_t c : from_utf8(typed)) {
    characters += spec.charset.contains(c) ? Text(1, c) : normalize({&c, 1}, spec.text.normalize);
  }
  for (const char32_t c : characters) {
    if (!spec.charset.contains(c)) spdlog::warn("{}: {} is not in the charset", flag, describe(c));
  }
  return characters;
}

std::vector<int> blocked_classes(const DecodeOptions& options, const ModelSpec& spec) {
  const Text& all = spec.charset.characters();
  const Text allowed = options.allow ? characters_named("--allow", *options.allow, spec) : all;
  const Charset is_allowed(allowed);
  const Charset is_blocked(characters_named("--block", options.block, spec));
  std::vector<int> blocked;
  for (int i = 0; i < std::ssize(all); ++i) {
    if (!is_allowed.contains(all[i]) || is_blocked.contains(all[i])) blocked.push_back(i + 1);
  }
  if (blocked.size() == all.size()) throw InputError("--allow and --block leave no character");
  return blocked;
}

bool is_part_of_word(char32_t c) {
  return is_letter(c) || is_mark(c);
}

ctc::WordList read_word_list(const std::string& file, const ModelSpec& spec) {
  Text text = canonical_label(from_utf8(read_text_file(file)), spec.text);
  std::ranges::replace_if(text, std::not_fn(is_part_of_word), U' ');
  std::vector<std::vector<int>> words;
  std::vector<TextView> unspellable;
  for (const TextView word : split_words(text)) {
    if (std::ranges::all_of(word, [&](char32_t c) { return spec.charset.contains(c); })) {
      words.push_back(spec.charset.encode(to_display_order(word, spec.text.direction)));
    } else {
      unspellable.push_back(word);
    }
  }
  if (words.empty()) {
    throw InputError(file + ": there is no word here that the model's charset can spell",
                     "crnn info shows the charset");
  }
  if (!unspellable.empty()) {
    spdlog::warn("{}: {} word(s) have characters outside the charset; the first is {}", file,
                 unspellable.size(), to_utf8(unspellable.front()));
  }
  std::vector<bool> letters = {false};
  for (const char32_t c : spec.charset.characters()) letters.push_back(is_part_of_word(c));
  return {std::move(words), std::move(letters)};
}

ctc::Prior with_language_model(const DecodeOptions& options, const ModelSpec& spec) {
  const auto model = std::make_shared<const NgramModel>(read_arpa(options.lm, spec.text));
  const auto context = [model, charset = spec.charset](Labels labels) {
    return NgramModel::kLineStart +
           charset.decode(labels.last(std::min(labels.size(), model->order)));
  };
  const double weight = options.lm_weight;
  const double bonus = options.lm_bonus;
  return {[=](Labels labels) { return weight * model->log_probability(context(labels)) + bonus; },
          [=](Labels labels) {
            return weight * model->log_probability(context(labels) + NgramModel::kLineEnd);
          }};
}

ctc::Prior within_words(const ctc::Prior& prior, ctc::WordList list) {
  const auto words = std::make_shared<const ctc::WordList>(std::move(list));
  return {[=](Labels labels) {
            return words->can_extend(labels) ? prior.extend(labels) : ctc::kImpossible;
          },
          [=](Labels labels) {
            return words->can_finish(labels) ? prior.finish(labels) : ctc::kImpossible;
          }};
}

}  // namespace

Decoding open_decoding(const DecodeOptions& options, const ModelSpec& spec) {
  Decoding decoding{blocked_classes(options, spec), {}, {}, options.n_best};
  if (!options.beam && options.n_best == 1 && options.lm.empty() && options.words.empty()) {
    return decoding;
  }
  ctc::BeamOptions& beam = decoding.beam.emplace();
  beam.width = options.beam.value_or(std::max(beam.width, 2 * options.n_best));
  if (beam.width < options.n_best) throw InputError("--n-best is larger than --beam");
  if (!options.lm.empty()) decoding.prior = with_language_model(options, spec);
  if (!options.words.empty()) {
    decoding.prior = within_words(decoding.prior, read_word_list(options.words, spec));
    beam.cutoff *= 2;  // The listed word may need a letter that the network all but rules out.
  }
  return decoding;
}

}  // namespace crnn
