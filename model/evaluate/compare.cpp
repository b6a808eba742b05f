#include "model/evaluate/compare.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/system/random.h"
#include "data/text/edits.h"
#include "data/text/json_text.h"
#include "data/text/strings.h"

namespace crnn::model {
namespace {

/// With fewer lines, a resampling says more about itself than about the models.
constexpr std::size_t kFewestLines = 6;

struct Counts {
  double errors = 0;
  double characters = 0;
};

/// One line's counts for each model.
using Row = std::vector<Counts>;

/// Models may differ in case and in normal form, so a line is known by its label without those.
std::pair<std::string, Text> key_of(const LineScore& line) {
  return {line.image, data::normalize(data::to_lower(line.label), data::Normalization::nfc)};
}

Difference bootstrap(const std::vector<Row>& rows, std::size_t model) {
  constexpr int kDraws = 2000;
  const auto difference = [&](const auto& pick) {
    Row sums(2);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Row& row = pick(i);
      for (const auto& [sum, counts] : {std::pair{&sums[0], row[0]}, {&sums[1], row[model]}})
        *sum = {sum->errors + counts.errors, sum->characters + counts.characters};
    }
    return sums[1].errors / sums[1].characters - sums[0].errors / sums[0].characters;
  };
  const double value = difference([&](std::size_t i) -> const Row& { return rows[i]; });
  if (rows.size() < kFewestLines) return {value, std::min(value, -1.0), std::max(value, 1.0)};
  data::Random random{1};
  std::vector<double> draws(kDraws);
  for (double& draw : draws)
    draw = difference([&](std::size_t) -> const Row& { return random.pick(rows); });
  std::ranges::sort(draws);
  return {value, draws[kDraws / 40], draws[kDraws - 1 - kDraws / 40]};
}

}  // namespace

std::vector<LineScore> score_lines(const Evaluation& evaluation, const data::Sources& sources) {
  std::vector<LineScore> lines;
  lines.reserve(evaluation.lines.size());
  for (const ScoredLine& line : evaluation.lines)
    lines.push_back({sources[line.source]->name(line.index), line.label, line.prediction});
  return lines;
}

void save_line_scores(const std::filesystem::path& file, std::span<const LineScore> lines) {
  std::string text;
  for (const auto& [image, label, prediction] : lines) {
    const nlohmann::ordered_json row = {{"line", data::printable(image)},
                                        {"truth", data::to_utf8(label)},
                                        {"read", data::to_utf8(prediction)}};
    text += data::json_text(row) + '\n';
  }
  data::write_file_atomically(file, text);
}

std::vector<LineScore> load_line_scores(const std::filesystem::path& file) {
  std::vector<LineScore> lines;
  const std::string text = data::read_utf8_file(file);
  try {
    for (std::string_view rest = text; !rest.empty();) {
      const auto row = nlohmann::json::parse(data::take_line(rest));
      lines.push_back({row.at("line"), data::from_utf8(row.at("truth").get<std::string>()),
                       data::from_utf8(row.at("read").get<std::string>())});
    }
  } catch (const nlohmann::json::exception&) {
    throw InputError(
        fmt::format("{}:{}: this is not a line's score", file.string(), lines.size() + 1));
  }
  return lines;
}

Comparison compare_models(std::span<const std::vector<LineScore>> models) {
  std::map<std::pair<std::string, Text>, Row> by_line;
  for (std::size_t model = 0; model < models.size(); ++model) {
    for (const LineScore& line : models[model]) {
      Counts& counts = by_line.try_emplace(key_of(line), models.size()).first->second[model];
      counts.errors += static_cast<double>(data::find_edits(line.label, line.prediction).size());
      counts.characters += static_cast<double>(line.label.size());
    }
  }
  std::erase_if(by_line, [](const auto& line) {
    return std::ranges::count(line.second, 0, &Counts::characters) > 0;
  });
  if (by_line.empty()) return {};
  std::vector<Row> rows;
  rows.reserve(by_line.size());
  for (const auto& [key, row] : by_line) rows.push_back(row);

  Comparison comparison{rows.size(), std::vector<data::Scores>(models.size()), {}};
  for (std::size_t model = 0; model < models.size(); ++model) {
    for (const LineScore& line : models[model]) {
      if (by_line.contains(key_of(line))) comparison.scores[model].add(line.label, line.prediction);
    }
    comparison.differences.push_back(model == 0 ? Difference() : bootstrap(rows, model));
  }
  return comparison;
}

std::string Gain::describe() const {
  if (difference.is_clear()) {
    return fmt::format(
        "CER {} from {:.2f}% to {:.2f}% on {} held-out lines (95% interval of the change: {:+.2f} "
        "to {:+.2f})",
        after < before ? "fell" : "rose", 100 * before, 100 * after, lines, 100 * difference.low,
        100 * difference.high);
  }
  const std::string start = fmt::format("{} held-out line(s) cannot show a gain", lines);
  if (lines < kFewestLines)
    return fmt::format("{}; at least {} more are needed", start, kFewestLines - lines);
  if (after >= before)
    return fmt::format("{}: their CER is {:.2f}%, and was {:.2f}%", start, 100 * after,
                       100 * before);
  // The interval narrows with the square root of the number of lines.
  const double more =
      static_cast<double>(lines) * (std::pow(1 - difference.high / difference.value, 2) - 1);
  return fmt::format(
      "{}: their CER went from {:.2f}% to {:.2f}%, which may be noise; about {:.0f} more are "
      "needed",
      start, 100 * before, 100 * after, std::max(2.0, std::ceil(more)));
}

std::optional<Gain> gain_of_run(const std::filesystem::path& folder) {
  if (std::error_code error; !std::filesystem::exists(folder / kStartScoresFile, error))
    return std::nullopt;
  const Comparison both = compare_models(std::array{load_line_scores(folder / kStartScoresFile),
                                                    load_line_scores(folder / kLineScoresFile)});
  if (both.lines == 0) return std::nullopt;
  return Gain{both.lines, both.scores[0].cer(), both.scores[1].cer(), both.differences[1]};
}

}  // namespace crnn::model
