#pragma once

#include <array>
#include <span>

#include "ctc/decode/greedy.h"
#include "data/text/charset.h"
#include "data/text/scripts.h"

namespace crnn::model {

/// Gives each word of a line one script, where letters of Latin, Cyrillic and Greek look alike.
///
/// It moves probability from a letter to its twin before any search, so that every decoder and the
/// confidence agree on it.
class WordScripts {
 public:
  explicit WordScripts(const data::Charset& charset);

  /// `log_probabilities` is [frames, classes]. A class that is impossible stays so.
  void settle(std::span<float> log_probabilities) const;

 private:
  static constexpr std::size_t kScripts = std::size(data::kScripts);
  using Scores = std::array<double, kScripts>;

  struct Class {
    std::optional<data::Script> script;
    std::array<int, kScripts> twins{};  ///< In each other script, or the blank if there is none.
    int digit = 0;                      ///< The one that it looks like, or the blank.
    bool is_digit = false;
    bool is_mark = false;
  };

  /// Letters, marks and digits, with nothing else between them.
  struct Word {
    std::span<const ctc::Emission> emissions;
    int first_frame;
    int end_frame;
    int letters = 0;
    bool has_digit = false;
    bool looks_like_number = true;
    /// Whether a letter has no twin in any other script.
    bool shows_its_script = false;
    Scores scores{};  ///< The log probability that all its letters are of each script.
  };

  std::vector<Word> find_words(std::span<const ctc::Emission> emissions,
                               const ctc::Frames& frames) const;
  void move_to_script(std::span<float> frame, data::Script script) const;
  void move_to_digits(std::span<float> frame) const;

  std::vector<Class> classes_;
};

}  // namespace crnn::model
