#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "model/evaluate/evaluate.h"

namespace crnn::model {

/// In a run's folder: its best model's readings of the validation lines.
inline constexpr const char* kLineScoresFile = "validation.jsonl";

/// The same by the model that a fine-tune began from.
inline constexpr const char* kStartScoresFile = "validation.start.jsonl";

struct LineScore {
  std::string image;
  Text label;
  Text prediction;
};

std::vector<LineScore> score_lines(const Evaluation& evaluation, const data::Sources& sources);
void save_line_scores(const std::filesystem::path& file, std::span<const LineScore> lines);
/// Throws InputError.
std::vector<LineScore> load_line_scores(const std::filesystem::path& file);

/// A model's CER less another's, and the range that holds 95% of that over resampled lines.
struct Difference {
  double value = 0;
  double low = 0;
  double high = 0;

  /// Whether the lines show that one of the two is better.
  bool is_clear() const { return low > 0 || high < 0; }
};

struct Comparison {
  std::size_t lines = 0;  ///< Those that every model has read. No other counts.
  std::vector<data::Scores> scores;
  std::vector<Difference> differences;  ///< Each model's from the first.
};

/// A paired bootstrap. Copies of one image count as one line. Empty if the models share no line.
Comparison compare_models(std::span<const std::vector<LineScore>> models);

/// What a fine-tune did to the CER of its validation lines.
struct Gain {
  std::size_t lines = 0;
  double before = 0;
  double after = 0;
  Difference difference;

  /// One sentence. It claims a gain only if the lines show one.
  std::string describe() const;
};

/// Nothing unless the folder holds a finished fine-tune. Throws InputError.
std::optional<Gain> gain_of_run(const std::filesystem::path& folder);

}  // namespace crnn::model
