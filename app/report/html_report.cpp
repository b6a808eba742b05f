#include "app/report/html_report.h"

#include <algorithm>
#include <fstream>
#include <map>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/report/chart.h"
#include "app/report/html.h"
#include "data/system/file.h"
#include "data/text/bidi.h"
#include "data/text/character_names.h"
#include "data/text/edits.h"

namespace crnn::app {
namespace {

constexpr std::size_t kTableRows = 25;
constexpr std::size_t kWorstLines = 100;
constexpr char32_t kNothing = 0x110000;

std::string character_cell(char32_t c) {
  if (c == kNothing) return "<td><small>nothing</small></td>";
  const Text glyph = data::is_space(c) ? U"␣" : data::is_mark(c) ? Text{U'◌', c} : Text{c};
  return fmt::format(R"(<td title="{}"><bdi>{}</bdi> <small>U+{:04X}</small></td>)",
                     escaped(data::describe(c)), escaped(data::to_utf8(glyph)),
                     static_cast<std::uint32_t>(c));
}

template <typename Key>
std::vector<std::pair<Key, int>> commonest(const std::map<Key, int>& counts, std::size_t most) {
  std::vector<std::pair<Key, int>> ranked(counts.begin(), counts.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<Key, int>::second);
  ranked.resize(std::min(ranked.size(), most));
  return ranked;
}

struct Errors {
  /// Counts for each pair of a label's character and the one that was read instead.
  std::map<std::pair<char32_t, char32_t>, int> confusions;
  std::map<char32_t, int> missed;
  std::map<char32_t, int> occurrences;
  std::map<const model::ScoredLine*, int> by_line;

  explicit Errors(const model::Evaluation& evaluation) {
    for (const model::ScoredLine& line : evaluation.lines) {
      for (const char32_t c : line.label) ++occurrences[c];
      for (const data::Edit& edit : data::find_edits(line.label, line.prediction)) {
        const char32_t wanted = edit.label ? line.label[*edit.label] : kNothing;
        ++confusions[{wanted, edit.prediction ? line.prediction[*edit.prediction] : kNothing}];
        if (edit.label) ++missed[wanted];
        ++by_line[&line];
      }
    }
  }
};

std::string tables(const Errors& errors) {
  std::string page =
      "<div class=row><div><h2>Commonest confusions</h2><table id=confusions>"
      "<tr><th>Label<th>Read as<th>Times</tr>\n";
  for (const auto& [pair, count] : commonest(errors.confusions, kTableRows)) {
    page += fmt::format("<tr>{}{}<td>{}</td></tr>\n", character_cell(pair.first),
                        character_cell(pair.second), count);
  }
  page +=
      "</table></div><div><h2>Errors for each character</h2><table id=characters>"
      "<tr><th>Label<th>Missed<th>Of<th>Rate</tr>\n";
  for (const auto& [c, count] : commonest(errors.missed, kTableRows)) {
    const int all = errors.occurrences.at(c);
    page += fmt::format("<tr>{}<td>{}</td><td>{}</td><td>{:.1f}%</td></tr>\n", character_cell(c),
                        count, all, 100.0 * count / all);
  }
  return page + "</table></div></div>\n";
}

/// A letter and its combining marks are marked together, or a browser would draw them apart.
std::string marked(TextView text, const std::set<std::optional<std::size_t>>& wrong,
                   data::Direction direction) {
  std::string markup;
  for (std::size_t first = 0, end = 0; first < text.size(); first = end) {
    bool is_wrong = wrong.contains(end++);
    for (; end < text.size() && data::is_mark(text[end]); ++end)
      is_wrong = is_wrong || wrong.contains(end);
    const std::string cluster = escaped(data::to_utf8(text.substr(first, end - first)));
    markup += is_wrong ? "<mark>" + cluster + "</mark>" : cluster;
  }
  return fmt::format(R"(<bdi class=text dir="{}">{}</bdi>)",
                     data::runs_right_to_left(text, direction) ? "rtl" : "ltr", markup);
}

std::string worst_lines(const Errors& errors, const ReportContent& content) {
  std::string page = fmt::format(
      "<h2>The worst lines</h2><p>{} have errors. Look here for wrong labels, first where the "
      "confidence is high.</p>\n",
      errors.by_line.size());
  for (const auto& [line, count] : commonest(errors.by_line, kWorstLines)) {
    std::set<std::optional<std::size_t>> in_label;
    std::set<std::optional<std::size_t>> in_prediction;
    for (const data::Edit& edit : data::find_edits(line->label, line->prediction)) {
      in_label.insert(edit.label);
      in_prediction.insert(edit.prediction);
    }
    const data::Source& source = *content.sources[line->source];
    const data::Direction direction = content.spec.text.direction;
    page += fmt::format(
        "<div class=line><small><bdi>{}</bdi> · {} error(s) · confidence {:.3f}</small>{}"
        "<div class=label><b>label</b>{}</div><div class=read><b>read</b>{}</div></div>\n",
        escaped(source.name(line->index)), count, line->confidence,
        picture(source.line(line->index, content.spec.preprocessing).image.pixels,
                "the line as the network saw it"),
        marked(line->label, in_label, direction),
        marked(line->prediction, in_prediction, direction));
  }
  return page;
}

}  // namespace

std::string report_page(const ReportContent& content) {
  const Errors errors(content.evaluation);
  return html_page(
      content.model_name,
      fmt::format("<p id=scores>{}</p>\n{}{}{}", model::describe(content.evaluation.scores),
                  draw_curves(content.metrics), tables(errors), worst_lines(errors, content)));
}

}  // namespace crnn::app
