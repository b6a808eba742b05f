#include "app/review/page_routes.h"

#include <algorithm>

#include "data/sources/segmentation_json.h"
#include "data/system/input_error.h"

namespace crnn::app {
namespace {

Json page_json(const PageEditor& editor, Review& review) {
  std::vector<std::size_t> numbers;
  for (const PageEditor::Entry& entry : editor.entries()) numbers.push_back(entry.number);
  const std::vector<Review::Line> states = review.peek(numbers);
  Json lines = Json::array();
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const data::Segmentation::Line& line = editor.entries()[i].line;
    Json row = row_json(numbers[i], states[i]);
    row["outline"] = data::json_of(line).at("outline");
    if (const auto band = data::band_of(line.shape)) {
      for (const data::Point& end : {band->baseline.front(), band->baseline.back()})
        row["ends"].push_back({end.x, end.y});
    }
    lines.push_back(std::move(row));
  }
  const data::Segmentation& page = editor.page();
  return {{"width", page.size.width},
          {"height", page.size.height},
          {"complete", page.is_complete},
          {"steps", editor.steps()},
          {"lines", lines}};
}

data::Point point_of(const Json& pair) {
  const data::Point point{pair.at(0), pair.at(1)};
  if (point.length() > 1e8) throw InputError("that point is not on the page");
  return point;
}

PageEditor::Outcome edit(PageEditor& editor, const Json& request) {
  const std::string action = request.at("action");
  if (action == "draw")
    return editor.draw(point_of(request.at("from")), point_of(request.at("to")));
  if (action == "complete") return editor.set_complete(request.at("complete"));
  if (action == "undo") {
    if (request.at("steps") != editor.steps())
      throw InputError("this page has been changed since, in another tab");
    return editor.undo();
  }
  const std::size_t line = request.at("line");
  if (action == "delete") return editor.remove(line);
  if (action == "split") return editor.split(line, point_of(request.at("at")));
  if (action == "join") return editor.join(line, request.at("other"));
  if (action == "start" || action == "end")
    return editor.move_end(line, action == "start", point_of(request.at("to")));
  if (action == "resize") return editor.resize(line, request.at("above"), request.at("below"));
  if (action == "reorder") return editor.reorder(line, request.at("places"));
  throw InputError("there is no such change");
}

}  // namespace

Json row_json(std::size_t number, const Review::Line& line) {
  return {{"number", number},
          {"text", data::to_utf8(line.text())},
          {"has_label", !line.label().empty()},
          {"action", data::name_of(line.decision.action)},
          {"doubtful", line.is_doubtful()},
          {"version", line.decision.time}};
}

std::optional<HttpResponse> answer_of_pages(const HttpRequest& request, Book& book,
                                            Review& review) {
  if (request.path == "pages" && !request.is_post) {
    Json names = Json::array();
    for (std::size_t i = 0; i < book.size(); ++i) names.push_back(book.name_of(i));
    return json_answer(names);
  }
  if (const auto numbers = numbers_in(request.path, "scan/", book.size(), 6)) {
    const auto at = [&](int i) { return static_cast<int>((*numbers)[i]); };
    return {{200, "image/jpeg",
             book.picture(numbers->front(), {at(1), at(2), at(3), at(4)},
                          std::clamp(at(5), 16, 4096))}};
  }
  const auto page = numbers_in(request.path, "page/", book.size());
  if (!page) return std::nullopt;
  const Json body = request.is_post ? Json::parse(request.body) : Json();
  const bool finds = request.is_post && body.at("action") == "find";
  const std::vector<data::Page::Line> found =
      finds ? book.find_lines(page->front()) : std::vector<data::Page::Line>();
  Json answer;
  book.with_editor(page->front(), [&](PageEditor& editor) {
    const PageEditor::Outcome number = finds             ? editor.take_found_lines(found)
                                       : request.is_post ? edit(editor, body)
                                                         : PageEditor::Outcome();
    answer = page_json(editor, review);
    answer.update({{"number", page->front()}, {"shown", number ? Json(*number) : Json()}});
  });
  return json_answer(answer);
}

}  // namespace crnn::app
