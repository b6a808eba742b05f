#include "app/output/pages/markup.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <unicode/unistr.h>

#include "data/text/icu_string.h"

namespace crnn::app {

std::string xml_characters(std::string_view text) {
  Text characters = data::from_icu(icu::UnicodeString::fromUTF8(text));
  std::ranges::replace_if(
      characters,
      [](char32_t c) {
        return (c < U' ' && c != U'\t' && c != U'\n') || c == 0xFFFE || c == 0xFFFF;
      },
      U'\uFFFD');
  return data::to_utf8(characters);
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

std::string points_text(std::span<const cv::Point2d> points, char comma) {
  std::string text;
  for (const auto& [x, y] : points) {
    text += fmt::format("{}{}{}{}", text.empty() ? "" : " ", std::max(0L, std::lround(x)), comma,
                        std::max(0L, std::lround(y)));
  }
  return text;
}

std::vector<cv::Point2d> corners_of(const cv::Rect2d& box) {
  return {box.tl(), {box.br().x, box.y}, box.br(), {box.x, box.br().y}};
}

std::vector<Block> blocks_of(const data::Page& page) {
  std::vector<Block> blocks;
  for (const data::Page::Line& line : page.lines) {
    if (blocks.empty() || blocks.back().lines.back().block != line.block) {
      blocks.push_back({{}, {&line, 0}});
    }
    auto& [box, lines] = blocks.back();
    box |= box_on(page, line);
    lines = {lines.data(), lines.size() + 1};
  }
  return blocks;
}

cv::Rect box_on(const data::Page& page, const data::Page::Line& line) {
  return data::box_of(line.shape) & cv::Rect({}, cv::Size(page.size));
}

}  // namespace crnn::app
