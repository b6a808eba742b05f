#include "data/sources/segmentation_json.h"

#include <algorithm>
#include <cmath>

#include "data/system/input_error.h"

namespace crnn::data {
namespace {

using Json = nlohmann::ordered_json;

constexpr std::string_view kMark = "crnn:shape ";

Json flattened(const std::vector<Point>& points) {
  Json numbers = Json::array();
  for (const Point& point : points) {
    for (const double value : {point.x, point.y})
      numbers.push_back(value == std::round(value) ? Json(std::lround(value)) : Json(value));
  }
  return numbers;
}

std::vector<Point> points_in(const Json& list) {
  const auto numbers = list.get<std::vector<double>>();
  if (numbers.size() % 2 != 0 ||
      std::ranges::any_of(numbers, [](double value) { return std::abs(value) > 1e8; }))
    throw InputError("its points are not on a page");
  std::vector<Point> points;
  for (std::size_t i = 0; i < numbers.size(); i += 2)
    points.push_back({numbers[i], numbers[i + 1]});
  return points;
}

}  // namespace

Json json_of(const Segmentation::Line& line) {
  Json record = {{"id", line.id},
                 {"block", line.block},
                 {"outline", flattened(line.shape.outline)},
                 {"baseline", flattened(line.shape.baseline)}};
  if (line.shape.rotation != 0) record["rotation"] = line.shape.rotation;
  if (line.is_drawn) record["drawn"] = true;
  if (!line.label.empty()) record["label"] = to_utf8(line.label);
  return record;
}

Segmentation::Line line_from_json(const Json& record) {
  return {record.at("id"),
          {points_in(record.at("outline")), points_in(record.at("baseline")),
           record.value("rotation", 0.0)},
          record.value("block", 0),
          record.value("drawn", false),
          from_utf8(record.value("label", ""))};
}

std::string shape_comment(const CutShape& shape) {
  Json record = json_of(shape.line);
  record.update({{"size", {shape.page.width, shape.page.height}}, {"lines", shape.lines_on_page}});
  return std::string(kMark) +
         record.dump(-1, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + '\n';
}

std::optional<CutShape> shape_in(std::string_view bytes) try {
  const std::size_t start = bytes.substr(0, 256).find(kMark);
  if (start == std::string_view::npos) return std::nullopt;
  bytes.remove_prefix(start + kMark.size());
  const Json record = Json::parse(bytes.substr(0, bytes.find('\n')));
  return {{line_from_json(record),
           {record.at("size").at(0), record.at("size").at(1)},
           record.at("lines")}};
} catch (const std::exception&) {
  return std::nullopt;
}

}  // namespace crnn::data
