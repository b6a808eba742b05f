#include "model/read/word_scripts.h"

#include <algorithm>
#include <cmath>

namespace crnn::model {
namespace {

using data::Script;

/// The bonus in nats for the line's main script. It is small and only breaks near ties, because the
/// network has already seen the rest of the line.
constexpr double kLineBonus = 2;
/// A letter with no homoglyph in the word's script is replaced by the likeliest letter of that
/// script, if that is at most this many nats less likely.
constexpr float kNearMiss = 4;
/// Classes with a log probability below this are too unlikely to change anything.
constexpr float kNegligible = -20;

std::size_t index_of(Script script) {
  return static_cast<std::size_t>(script);
}

Script likeliest(std::span<const double> scores) {
  return data::kScripts[std::ranges::max_element(scores) - scores.begin()];
}

void move_probability(std::span<float> frame, int from, int to) {
  if (to == data::Charset::kBlank || frame[to] == ctc::kImpossible) return;
  frame[to] = std::log(std::exp(frame[to]) + std::exp(frame[from]));
  frame[from] = ctc::kImpossible;
}

}  // namespace

int WordScripts::Class::look_alike_in(Script other) const {
  const int homoglyph = homoglyphs[index_of(other)];
  return homoglyph == data::Charset::kBlank && script != other ? digit : homoglyph;
}

WordScripts::WordScripts(const data::Charset& charset) : classes_(1) {
  const auto class_of = [&](std::optional<char32_t> c) {
    return c ? charset.class_of(*c).value_or(data::Charset::kBlank) : data::Charset::kBlank;
  };
  for (const char32_t c : charset.characters()) {
    Class& entry = classes_.emplace_back();
    entry.script = data::script_of_letter(c);
    for (const Script script : data::kScripts) {
      entry.homoglyphs[index_of(script)] = class_of(data::homoglyph_in(script, c));
    }
    entry.digit = class_of(data::digit_like(c));
    entry.is_digit = c >= U'0' && c <= U'9';
    entry.is_mark = data::is_mark(c);
  }
}

std::vector<WordScripts::Word> WordScripts::find_words(std::span<const ctc::Emission> emissions,
                                                       const ctc::Frames& frames) const {
  const auto is_in_word = [&](const ctc::Emission& emission) {
    const Class& own = classes_[emission.label];
    return own.script || own.is_digit || own.is_mark;
  };
  std::vector<Word> words;
  for (auto first = emissions.begin();
       (first = std::find_if(first, emissions.end(), is_in_word)) != emissions.end();) {
    const auto end = std::find_if_not(first, emissions.end(), is_in_word);
    Word word{{first, end},
              first == emissions.begin() ? 0 : first[-1].last_frame + 1,
              end == emissions.end() ? frames.size() : end->first_frame};
    // For each script, the part of the score from letters whose shape that script has.
    Scores guesses{};
    for (const ctc::Emission& emission : word.emissions) {
      const Class& own = classes_[emission.label];
      word.has_digit |= own.is_digit;
      if (!own.script) continue;
      ++word.letters;
      word.looks_like_number &= own.digit != data::Charset::kBlank;
      word.shows_its_script |=
          own.homoglyphs == Class().homoglyphs && own.digit == data::Charset::kBlank;
      Scores script_probabilities{};
      const std::span<const float> frame = frames[emission.first_frame];
      for (std::size_t i = 0; i < frame.size(); ++i) {
        const std::optional<Script> script = classes_[i].script;
        if (script && frame[i] > kNegligible)
          script_probabilities[index_of(*script)] += std::exp(frame[i]);
      }
      for (std::size_t i = 0; i < kScripts; ++i) {
        const int look_alike = own.look_alike_in(data::kScripts[i]);
        if (classes_[look_alike].is_digit) script_probabilities[i] += std::exp(frame[look_alike]);
        const bool fits = i == index_of(*own.script) || look_alike != data::Charset::kBlank;
        (fits ? guesses : word.scores)[i] +=
            std::log(script_probabilities[i] + std::exp(kNegligible));
      }
    }
    first = end;
    if (word.letters == 0) continue;
    // If nothing in the word shows its script, those letters repeat one guess, which counts once.
    const int repeats = word.shows_its_script ? 1 : word.letters;
    for (std::size_t i = 0; i < kScripts; ++i) word.scores[i] += guesses[i] / repeats;
    words.push_back(word);
  }
  return words;
}

void WordScripts::move_to_script(std::span<float> frame, Script script) const {
  int nearest = data::Charset::kBlank;
  for (int i = 1; i < std::ssize(frame); ++i) {
    if (frame[i] <= kNegligible) continue;
    move_probability(frame, i, classes_[i].look_alike_in(script));
  }
  const auto best = static_cast<int>(std::ranges::max_element(frame) - frame.begin());
  if (!classes_[best].script || classes_[best].script == script) return;
  for (int i = 1; i < std::ssize(frame); ++i) {
    const float bar = nearest == data::Charset::kBlank ? frame[best] - kNearMiss : frame[nearest];
    if (classes_[i].script == script && frame[i] > bar) nearest = i;
  }
  move_probability(frame, best, nearest);
}

void WordScripts::move_to_digits(std::span<float> frame) const {
  for (int i = 1; i < std::ssize(frame); ++i) {
    if (frame[i] > kNegligible) move_probability(frame, i, classes_[i].digit);
  }
}

bool WordScripts::is_inside_number(const Word& word, std::size_t position) const {
  const auto is_digit = [&](const ctc::Emission& e) { return classes_[e.label].is_digit; };
  const auto is_digit_like = [&](const ctc::Emission& e) {
    return classes_[e.label].digit != data::Charset::kBlank;
  };
  const auto before = word.emissions.first(position);
  const auto after = word.emissions.subspan(position);
  const auto previous = std::find_if_not(before.rbegin(), before.rend(), is_digit_like);
  const auto next = std::ranges::find_if_not(after, is_digit_like);
  return next != after.begin() && next != after.end() && is_digit(*next) &&
         (previous == before.rend() || is_digit(*previous));
}

void WordScripts::unify_scripts(std::span<float> log_probabilities) const {
  const ctc::Frames frames{log_probabilities, static_cast<int>(classes_.size())};
  const std::vector<ctc::Emission> emissions = ctc::greedy_search(frames);
  const std::vector<Word> words = find_words(emissions, frames);
  Scores letters{};
  for (const Word& word : words) {
    if (word.shows_its_script) letters[index_of(likeliest(word.scores))] += word.letters;
  }
  const Script line = likeliest(letters);  // Latin, if no word shows its script.

  const auto frame_at = [&](int t) {
    return log_probabilities.subspan(t * classes_.size(), classes_.size());
  };
  for (Word word : words) {
    word.scores[index_of(line)] += kLineBonus;
    const Script script = likeliest(word.scores);
    // A word whose letters all look like digits is a number if it also has a digit, or if its first
    // letter is foreign to the line's script and has no homoglyph. So a lone `З` becomes 3 in a
    // Latin line, but stays the Ukrainian word "from" in a Cyrillic one. A lone `О` stays a letter.
    const Class& first = classes_[word.emissions.front().label];
    const bool is_stray = line != first.script && first.homoglyphs == Class().homoglyphs;
    const bool is_number = word.looks_like_number && (word.has_digit || is_stray);
    for (std::size_t i = 0; script != Script::latin && i < word.emissions.size(); ++i) {
      if (!is_inside_number(word, i)) continue;
      for (int t = word.emissions[i].first_frame; t <= word.emissions[i].last_frame; ++t)
        move_to_digits(frame_at(t));
    }
    for (int t = word.first_frame; t < word.end_frame; ++t)
      is_number ? move_to_digits(frame_at(t)) : move_to_script(frame_at(t), script);
  }
}

}  // namespace crnn::model
