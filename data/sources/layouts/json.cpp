// JSON Lines, as in Hugging Face's metadata.jsonl, and whole JSON files: a list of records, MMOCR's
// {"data_list": [...]}, and docTR's {"a.png": "label"}.

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "data/sources/layouts/layout.h"
#include "data/sources/layouts/row_samples.h"
#include "data/sources/rows/json_row.h"
#include "data/system/input_error.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace {

using Json = nlohmann::json;

constexpr int kMaxDepth = 64;

bool recognizes(const std::filesystem::path& folder, const std::string& name) {
  if (!has_extension(name, {".json", ".jsonl", ".ndjson", ".txt"})) return false;
  const std::string head = peek_text(folder / name);
  return (head.starts_with('{') || !has_extension(name, {".txt"})) &&
         std::ranges::any_of(split(head, '"'), [](auto text) { return names_an_image(text); });
}

/// The depth is checked before parsing, since each level is one byte of text but costs the parser
/// about fifty bytes of memory.
void check_depth(std::string_view text, const std::string& source) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') in_string = !in_string;
    if (in_string) continue;
    if (c == ']' || c == '}') --depth;
    if ((c == '[' || c == '{') && ++depth > kMaxDepth) {
      throw InputError(fmt::format("{}: JSON is nested over {} deep", source, kMaxDepth));
    }
  }
}

Json parse_json(std::string_view text, const std::string& source, bool must_be_valid) {
  check_depth(text, source);
  try {
    return Json::parse(text, nullptr, must_be_valid);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: not valid JSON: {}", source, error.what()));
  }
}

/// Reads the rows of a whole JSON document. A record's position serves as its line number.
void parse_document(const Json& document, const std::string& source, JsonRows& rows,
                    const RowSink& sink, const Log& log) {
  const Json& records = document.contains("data_list") ? document.at("data_list") : document;
  std::vector<Json> sampled;
  for (const Json& record : records) {
    if (std::ssize(sampled) == LabelField::kRowsToSample) break;
    sampled.push_back(record);
  }
  rows.choose_key(sampled, source, log);
  int number = 0;
  for (const auto& item : records.items()) {
    if (records.is_object() && item.value().is_string()) {
      sink({++number, item.key(), item.value().get<std::string>()});
    } else {
      sink(rows.row(item.value(), ++number));
    }
  }
}

/// Parses those of the first lines that start a JSON object.
std::vector<Json> first_records(std::string_view text, const std::string& source) {
  std::vector<Json> records;
  for (int i = 0; i < LabelField::kRowsToSample && !text.empty(); ++i) {
    const std::string_view line = take_line(text);
    if (line.starts_with('{')) records.push_back(parse_json(line, source, false));
  }
  return records;
}

void parse(std::string_view text, const std::string& source, JsonRows rows, const RowSink& sink,
           const Log& log) {
  const bool list = text.find('[') < text.find('{');
  const std::vector<Json> first = list ? std::vector<Json>() : first_records(text, source);
  const auto is_row = [&](const Json& record) { return !rows.row(record, 0).image.empty(); };
  if (list || (has_extension(source, {".json"}) && std::ranges::none_of(first, is_row))) {
    parse_document(parse_json(text, source, true), source, rows, sink, log);
    return;
  }
  rows.choose_key(first, source, log);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = strip(take_line(text));
    if (!line.empty()) sink(rows.row(parse_json(line, source, false), number));
  }
}

void list(const FolderIndex& folder, std::span<const std::string> names,
          const ListingOptions& options, Listing& listing) {
  add_row_files(folder.path, names, options, listing,
                [&](std::string_view text, const std::string& source, const RowSink& sink) {
                  parse(text, source, JsonRows(options.label_column), sink, options.log);
                });
}

}  // namespace

const Layout kJson{"json", Layout::Evidence::hint, recognizes, list};

}  // namespace crnn::data
