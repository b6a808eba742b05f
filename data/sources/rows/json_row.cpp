#include "data/sources/rows/json_row.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace crnn::data {
namespace {

using Json = nlohmann::json;

std::vector<std::string> keys_of(const Json& record) {
  std::vector<std::string> keys;
  if (!record.is_object()) return keys;
  for (const auto& item : record.items()) keys.push_back(item.key());
  return keys;
}

const Json* holder_of_label(const Json& record) {
  const auto instances = record.find("instances");
  const bool nested = instances != record.end() && instances->is_array() && instances->size() == 1;
  return nested ? &instances->front() : &record;
}

/// Accepts a string or an integer. Other numbers, such as 1e3 and 1.50, lose their spelling when
/// they are parsed.
std::optional<std::string> as_label(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  return value.is_number_integer() ? std::optional(value.dump()) : std::nullopt;
}

}  // namespace

void JsonRows::choose_key(const std::vector<Json>& records, const std::string& source,
                          const Log& log) {
  const auto first = std::ranges::find_if(records, &Json::is_object);
  if (first == records.end()) return;
  const std::vector<std::string> keys = keys_of(*holder_of_label(*first));
  std::vector<LabelField> fields;
  for (const std::size_t position : find_label_fields(keys, named_)) {
    LabelField& field = fields.emplace_back(keys[position]);
    for (const Json& record : records) {
      const Json& holder = *holder_of_label(record);
      if (!holder.contains(field.name)) continue;
      field.values.push_back(as_label(holder.at(field.name)).value_or(""));
    }
  }
  if (!fields.empty()) chosen_ = fields[choose_label_field(fields, source, log)].name;
}

LabelRow JsonRows::row(const Json& record, int line) const {
  const auto lacks = [&](std::string_view what, const std::vector<std::string>& keys) -> LabelRow {
    return {line, {}, {}, fmt::format("the record has no {} among {}", what, keys)};
  };
  if (!record.is_object()) return {line, {}, {}, "the row is not a JSON record"};
  std::vector<std::string> keys = keys_of(record);
  const auto image_key = find_image_field(keys);
  if (!image_key) return lacks("key for the image, such as file_name,", keys);
  const Json& image = record.at(keys[*image_key]);
  if (!image.is_string()) return {line, {}, {}, keys[*image_key] + " is not an image's name"};

  const Json& holder = *holder_of_label(record);
  std::string key = chosen_;
  if (!holder.contains(key)) {
    keys = keys_of(holder);
    const std::vector<std::size_t> found = find_label_fields(keys, named_);
    if (found.empty()) return lacks("key for the label (see data.label_column)", keys);
    key = keys[found.front()];
  }
  std::optional<std::string> label = as_label(holder.at(key));
  if (!label) return {line, {}, {}, key + " is neither a string nor a whole number"};
  return {line, image.get<std::string>(), *std::move(label)};
}

}  // namespace crnn::data
