#include "app/predict/prediction_writer.h"

#include <format>

#include <nlohmann/json.hpp>

namespace crnn {
namespace {

using Json = nlohmann::ordered_json;

std::string dump_line(const Json& record) {
  // A file's name need not be UTF-8.
  return record.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::string in_quotes(const std::string& cell) {
  std::string text = "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

std::string csv_cell(std::string cell) {
  // A spreadsheet would run the cell as a formula. Cells that only differ from such a one by
  // leading apostrophes get one more too, so that a reader can always take it off again.
  const std::size_t start = cell.find_first_not_of('\'');
  if (start != std::string::npos && cell.find_first_of("=+-@\t\r") == start) cell.insert(0, "'");
  return cell.find_first_of(",;\"\t\r\n") == std::string::npos ? cell : in_quotes(cell);
}

std::string tsv_cell(const std::string& cell) {
  const bool plain = cell.find_first_of("\t\r\n") == std::string::npos && !cell.starts_with('"');
  return plain ? cell : in_quotes(cell);
}

}  // namespace

PredictionWriter::PredictionWriter(std::ostream& out, OutputFormat format)
    : out_(out), format_(format) {
  if (format == OutputFormat::csv) write_row({"path", "text", "confidence", "error"});
}

void PredictionWriter::write(const std::string& path, const Reading& reading) {
  const std::string text = to_utf8(reading.text);
  const std::string confidence = std::format("{:.4f}", reading.confidence);
  if (format_ == OutputFormat::tsv) return write_row({path, text, confidence});
  if (format_ == OutputFormat::csv) return write_row({path, text, confidence, ""});

  Json record = {{"path", path}, {"text", text}, {"confidence", reading.confidence}};
  const auto& [shape, values] = reading.logits;
  for (auto row = values.begin(); row != values.end(); row += shape.back()) {
    record["logits"].push_back(std::vector<float>(row, row + shape.back()));
  }
  out_ << dump_line(record);
}

void PredictionWriter::write_error(const std::string& path, const std::string& error) {
  if (format_ != OutputFormat::jsonl) return write_row({path, "", "", error});
  out_ << dump_line({{"path", path}, {"error", error}});
}

void PredictionWriter::write_row(std::initializer_list<std::string> cells) {
  const bool csv = format_ == OutputFormat::csv;
  for (const std::string& cell : cells) {
    if (&cell != cells.begin()) out_ << (csv ? ',' : '\t');
    out_ << (csv ? csv_cell(cell) : tsv_cell(cell));
  }
  out_ << '\n';
}

}  // namespace crnn
