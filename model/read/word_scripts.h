#pragma once

#include <array>
#include <span>

#include "ctc/decode/greedy.h"
#include "data/text/charset.h"
#include "data/text/scripts.h"

namespace crnn::model {

/// Makes each word of a line use one script, where Latin, Cyrillic and Greek letters look alike.
///
/// It moves each letter's probability to its homoglyph in the word's script. This happens before
/// decoding, so that every decoder and the confidence see the same probabilities.
class WordScripts {
 public:
  explicit WordScripts(const data::Charset& charset);

  /// Edits `log_probabilities` [frames, classes] in place. A blocked class stays impossible.
  void unify_scripts(std::span<float> log_probabilities) const;

 private:
  static constexpr std::size_t kScripts = std::size(data::kScripts);
  using Scores = std::array<double, kScripts>;

  struct Class {
    std::optional<data::Script> script;
    /// The class of this letter's homoglyph in each other script, or the blank if it has none.
    std::array<int, kScripts> homoglyphs{};
    /// The class of the digit that this letter looks like, or the blank.
    int digit = 0;
    bool is_digit = false;
    bool is_mark = false;

    /// The class that has this letter's shape in a word of another script, or the blank. For `З` in
    /// a Latin word, that is 3.
    int look_alike_in(data::Script other) const;
  };

  /// An unbroken run of letters, marks and digits.
  struct Word {
    std::span<const ctc::Emission> emissions;
    int first_frame;
    int end_frame;
    int letters = 0;
    bool has_digit = false;
    bool looks_like_number = true;
    /// Whether one of its letters has no homoglyph, among the other scripts or the digits.
    bool shows_its_script = false;
    /// For each script, the log probability that all the word's letters belong to it.
    Scores scores{};
  };

  std::vector<Word> find_words(std::span<const ctc::Emission> emissions,
                               const ctc::Frames& frames) const;
  void move_to_script(std::span<float> frame, data::Script script) const;
  void move_to_digits(std::span<float> frame) const;
  /// Whether this letter looks like a digit, and so does all that lies between a digit after it and
  /// a digit or the word's start before it. The `З` of `З0кг` is such a letter, and that of `ГАЗ53`
  /// is not.
  bool is_inside_number(const Word& word, std::size_t position) const;

  std::vector<Class> classes_;
};

}  // namespace crnn::model
