#include "app/output/records.h"

#include <cmath>
#include <fstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/sources/rows/csv_record.h"
#include "data/system/file.h"
#include "data/text/json_text.h"
#include "data/text/text_file.h"

namespace crnn::app {
namespace {

using Json = nlohmann::ordered_json;

std::string dump_line(const Json& record) {
  return data::json_text(record) + '\n';
}

std::string csv_cell(std::string cell) {
  // A spreadsheet would run a cell that starts with one of these characters as a formula, so it
  // gets a leading apostrophe. So does such a cell that already has leading apostrophes, which
  // keeps the escaping reversible.
  const std::size_t start = cell.find_first_not_of('\'');
  if (start != std::string::npos && cell.find_first_of("=+-@\t\r") == start) cell.insert(0, "'");
  return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : data::csv_quoted(cell);
}

std::string table_row(RecordFormat format, std::initializer_list<std::string> cells) {
  const bool csv = format == RecordFormat::csv;
  std::string row;
  for (const std::string& cell : cells)
    row += csv ? csv_cell(cell) + ',' : data::tsv_cell(cell) + '\t';
  row.back() = '\n';
  return row;
}

/// Tells our records from the rows of a label file, which also start with an image but have no
/// confidence.
bool has_shape_of_record(RecordFormat format, std::string_view record) {
  if (format == RecordFormat::jsonl) {
    return record.find(R"(","confidence":)") != std::string::npos ||
           record.find(R"(","error":")") != std::string::npos;
  }
  const auto cells = data::take_csv_record(record, format == RecordFormat::csv ? ',' : '\t');
  if (!cells || cells->size() < 3) return false;
  const std::string& confidence = (*cells)[2].text;
  return confidence.empty() ? cells->size() == 4 && (*cells)[1].text.empty()
                            : confidence.size() == 6 && confidence[1] == '.';
}

std::string read_record(RecordFormat format, std::istream& in) {
  const char separator = format == RecordFormat::csv ? ',' : '\t';
  std::string record;
  bool quoted_cell = false;
  bool inside_quotes = false;
  for (char c = 0; in.get(c);) {
    if (!inside_quotes && (record.empty() || record.back() == separator)) {
      quoted_cell = c == '"' && format != RecordFormat::jsonl;
    }
    if (quoted_cell && c == '"') inside_quotes = !inside_quotes;
    record += c;
    if (c == '\n' && !inside_quotes) break;
  }
  return record;
}

Json details_of(const model::Reading& reading) {
  Json record = {{"characters", Json::array()}};
  for (const auto& [character, confidence, x] : reading.characters) {
    record["characters"].push_back({{"char", data::to_utf8({&character, 1})},
                                    {"confidence", std::round(confidence * 1e4) / 1e4},
                                    {"x", x}});
  }
  for (const auto& [text, confidence, score] : reading.alternatives) {
    record["alternatives"].push_back(
        {{"text", data::to_utf8(text)}, {"confidence", confidence}, {"score", score}});
  }
  const auto& [shape, values] = reading.logits;
  for (auto row = values.begin(); row != values.end(); row += shape.back()) {
    record["logits"].push_back(std::vector<float>(row, row + shape.back()));
  }
  return record;
}

}  // namespace

std::string header_record(RecordFormat format) {
  return format == RecordFormat::csv ? table_row(format, {"path", "text", "confidence", "error"})
                                     : "";
}

std::string reading_record(RecordFormat format, const std::string& path,
                           const model::Reading& reading) {
  const std::string text = data::to_utf8(reading.text);
  const std::string confidence = fmt::format("{:.4f}", reading.confidence);
  if (format == RecordFormat::tsv) return table_row(format, {path, text, confidence});
  if (format == RecordFormat::csv) return table_row(format, {path, text, confidence, ""});
  Json record = {{"path", path}, {"text", text}, {"confidence", reading.confidence}};
  if (reading.calibrated_confidence)
    record["calibrated_confidence"] = *reading.calibrated_confidence;
  if (reading.is_typed) record["typed"] = true;
  record.update(details_of(reading));
  return dump_line(record);
}

std::string error_record(RecordFormat format, const std::string& path, const std::string& error) {
  if (format == RecordFormat::jsonl) return dump_line({{"path", path}, {"error", error}});
  return table_row(format, {path, "", "", error});
}

bool holds_records(const std::filesystem::path& file) {
  const std::string head = data::read_head(file);
  if (head.starts_with(header_record(RecordFormat::csv))) return true;
  const RecordFormat format =
      head.starts_with(R"({"path":")") ? RecordFormat::jsonl : RecordFormat::tsv;
  std::ifstream in(file);
  return has_shape_of_record(format, read_record(format, in));
}

}  // namespace crnn::app
