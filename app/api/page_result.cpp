#include "app/api/page_result.h"

#include <sstream>

#include "data/page/formats/text.h"

namespace crnn::app::api {

PageResult::PageResult(const data::Page& page) {
  const auto box_of = [](const data::Box& box) {
    return crnn_box{box.x, box.y, box.width, box.height};
  };
  for (const data::Page::Line& line : page.lines) {
    std::vector<crnn_point>& baseline = points_.emplace_back();
    for (const auto& [x, y] : line.shape.baseline) baseline.push_back({x, y});
    std::vector<crnn_point>& outline = points_.emplace_back();
    for (const auto& [x, y] : line.shape.outline) outline.push_back({x, y});
    std::vector<crnn_word>& words = words_.emplace_back();
    for (const data::Page::Word& word : line.words)
      words.push_back({texts_.emplace_back(data::to_utf8(word.text)).c_str(), word.confidence,
                       box_of(word.box)});
    lines_.push_back({texts_.emplace_back(line.text).c_str(), line.confidence,
                      line.calibrated_confidence.value_or(-1), line.block,
                      box_of(page.box_of(line)), baseline.data(), baseline.size(), outline.data(),
                      outline.size(), words.data(), words.size()});
  }
  std::ostringstream out;
  data::open_text_writer({data::Document(), out, ""})->add(page);
  std::string& text = texts_.emplace_back(std::move(out).str());
  if (text.starts_with('\f')) text.erase(0, 1);
  if (text.ends_with('\n')) text.pop_back();
  info_ = {text.c_str(), page.number, page.size.width, page.size.height, lines_.size()};
}

}  // namespace crnn::app::api
