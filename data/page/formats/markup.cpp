#include "data/page/formats/markup.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "data/image/codecs/decode.h"

namespace crnn::data {

std::string xml_characters(std::string_view text) {
  Text characters = from_any_bytes(text);
  std::ranges::replace_if(
      characters,
      [](char32_t c) {
        return (c < U' ' && c != U'\t' && c != U'\n') || c == 0xFFFE || c == 0xFFFF;
      },
      U'\uFFFD');
  return to_utf8(characters);
}

std::string xml_text(std::string_view text) {
  std::string markup;
  for (const char c : xml_characters(text)) {
    if (std::string_view("&<>\"'\t\n").find(c) == std::string_view::npos) {
      markup += c;
    } else {
      markup += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return markup;
}

std::string points_text(std::span<const Point> points, char comma) {
  std::string text;
  for (const auto& [x, y] : points) {
    text += fmt::format("{}{}{}{}", text.empty() ? "" : " ", std::max(0L, std::lround(x)), comma,
                        std::max(0L, std::lround(y)));
  }
  return text;
}

std::string angle_attribute(const char* name, const Block& block) {
  const double angle = block.lines.front().shape.rotation;
  return angle == 0 ? "" : fmt::format(R"( {}="{:g}")", name, angle > 180 ? angle - 360 : angle);
}

std::vector<Point> parse_points(std::string_view text) {
  std::vector<double> numbers;
  for (std::size_t start = 0; (start = text.find_first_not_of(" ,()\t\n")) != std::string::npos;) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin() + start, text.end(), number);
    if (error != std::errc() || !(std::abs(number) <= kMaxImagePixels)) return {};
    numbers.push_back(number);
    text = {end, text.end()};
  }
  std::vector<Point> points;
  for (std::size_t i = 0; numbers.size() % 2 == 0 && i < numbers.size(); i += 2) {
    points.push_back({numbers[i], numbers[i + 1]});
  }
  return points;
}

std::string_view local_name(pugi::xml_node element) {
  const std::string_view name = element.name();
  return name.substr(name.find(':') + 1);
}

std::vector<pugi::xml_node> children(pugi::xml_node parent,
                                     std::initializer_list<std::string_view> names) {
  std::vector<pugi::xml_node> found(parent.begin(), parent.end());
  std::erase_if(found, [&](pugi::xml_node child) {
    return std::ranges::count(names, local_name(child)) == 0;
  });
  return found;
}

}  // namespace crnn::data
