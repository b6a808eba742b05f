#include "data/sources/json_row.h"

#include <nlohmann/json.hpp>

namespace crnn::data {
namespace {

using Json = nlohmann::json;

const Json* field(const Json& record, decltype(find_image_field) find) {
  if (!record.is_object()) return nullptr;
  std::vector<std::string> keys;
  for (const auto& item : record.items()) keys.push_back(item.key());
  const auto found = find(keys);
  return found ? &record.at(keys[*found]) : nullptr;
}

}  // namespace

LabelRow row_from_json(const Json& record, int line) {
  const Json* image = field(record, find_image_field);
  if (image == nullptr || !image->is_string()) return {line, {}, {}};
  const auto instances = record.find("instances");
  const bool nested = instances != record.end() && instances->is_array() && instances->size() == 1;
  const Json* label = field(nested ? instances->front() : record, find_label_field);
  // A whole number has one spelling. 1e3 and 1.50 have lost theirs.
  if (label == nullptr || !(label->is_string() || label->is_number_integer()))
    return {line, {}, {}};
  return {line, image->get<std::string>(),
          label->is_string() ? label->get<std::string>() : label->dump()};
}

}  // namespace crnn::data
