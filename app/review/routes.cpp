#include "app/review/routes.h"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/review/page_routes.h"
#include "app/review/search.h"
#include "app/review/web_files.h"
#include "data/image/codecs/encode.h"
#include "data/image/resize.h"
#include "data/system/file.h"
#include "data/system/input_error.h"
#include "data/text/character_names.h"

namespace crnn::app {
namespace {

Json line_json(const Routes& routes, std::size_t number) {
  const Review::Line line = routes.review.line(number);
  const model::Assessment assessment = line.assessment.value_or(model::Assessment());
  const std::optional<std::size_t> page = routes.book.page_of(number);
  return {{"number", number},
          {"file", line.sample->image()},
          {"page", page ? Json(*page) : Json()},
          {"label", data::to_utf8(data::trim(line.sample->label))},
          {"reading", data::to_utf8(assessment.text)},
          {"saves_typing", routes.review.readings_save_typing()},
          {"confidence", assessment.confidence},
          {"score", assessment.rival.gain},
          {"fault", assessment.error},
          {"action", data::name_of(line.decision.action)},
          {"text", data::to_utf8(line.decision.text)},
          {"version", line.decision.time}};
}

Json job_json(const BackgroundJob::Status& status) {
  return {{"running", status.running},
          {"rounds", status.rounds},
          {"message", status.message},
          {"error", status.error}};
}

Json state_json(const Routes& routes) {
  const Review::Tally tally = routes.review.tally();
  Json training = job_json(routes.retraining.status());
  training.update({{"model", routes.retraining.models().recognizer},
                   {"finder", routes.retraining.models().finder},
                   {"can_undo", routes.retraining.can_undo()}});
  return {{"data", routes.data},
          {"corrections", routes.corrections},
          {"lines", routes.review.size()},
          {"open", {{"unlabelled", tally.open[0]}, {"labelled", tally.open[1]}}},
          {"doubted", tally.open[2]},
          {"accepted", tally.accepted},
          {"rejected", tally.rejected},
          {"unread", tally.unread},
          {"right_to_left", routes.review.reader()->spec().text.direction == data::Direction::rtl},
          {"training", training},
          {"export", job_json(routes.exporter.status())}};
}

Json palette_json(const Routes& routes) {
  std::set<char32_t> labelled;
  routes.review.for_each_line([&](std::size_t /*number*/, const Review::Line& line) {
    std::ranges::copy_if(line.label(), std::inserter(labelled, labelled.end()),
                         [](char32_t c) { return c >= 0xA0; });
  });
  Json keys = Json::array();
  for (const char32_t c : routes.palette.characters(
           routes.review.reader()->spec().charset.characters(), routes.review.characters(),
           Text(labelled.begin(), labelled.end()))) {
    keys.push_back({{"character", data::to_utf8({&c, 1})}, {"name", data::describe(c)}});
  }
  return keys;
}

template <typename Enum>
Enum choice_in(const std::string& name) {
  if (const std::optional<Enum> choice = data::enum_named<Enum>(name)) return *choice;
  throw InputError(fmt::format("'{}' is not one of {}", name, fmt::join(enum_names(Enum{}), ", ")));
}

Json search_json(const Routes& routes, const Json& request) {
  constexpr std::size_t kRows = 100;
  Search search{data::from_utf8(request.value("text", "")),
                request.value("matches_case", false),
                choice_in<LineFilter>(request.value("filter", "all")),
                {}};
  if (request.contains("page") && !request.at("page").is_null())
    search.page = request.at("page").get<std::size_t>();
  std::vector<std::size_t> all = search_lines(search, routes.review, routes.book);
  if (request.contains("around")) {
    constexpr std::size_t kNeighbours = 3;
    const std::size_t middle = request.at("around");
    std::erase_if(all, [&](std::size_t number) {
      return number + kNeighbours < middle || number > middle + kNeighbours;
    });
  }
  const auto rest =
      std::span(all).subspan(std::min(all.size(), request.value("skip", std::size_t{0})));
  const auto numbers = rest.first(std::min(kRows, rest.size()));
  Json rows = Json::array();
  for (std::size_t i = 0; const Review::Line& line : routes.review.peek(numbers))
    rows.push_back(row_json(numbers[i++], line));
  return {{"count", all.size()}, {"lines", rows}};
}

HttpResponse image_of(const data::Sample& sample) {
  constexpr double kMostPixels = 400'000;  // More would only slow the page down.
  data::Image image = sample.pixels(3);
  const double scale = std::sqrt(kMostPixels / image.width / image.height);
  if (scale < 1) {
    const auto scaled = [&](int length) { return std::max(1, static_cast<int>(length * scale)); };
    image = data::resize_area(image, {scaled(image.width), scaled(image.height)});
  }
  return {200, "image/png", data::encode_png(image)};
}

/// Whether `c` is a line break of any kind, or a control character other than the tab.
bool is_break_or_control(char32_t c) {
  return (c < U' ' && c != U'\t') || (c >= 0x7F && c < 0xA0) || c == U'\u2028' || c == U'\u2029';
}

/// Returns the trimmed text. Throws InputError if it is not a valid label.
Text checked_label(const std::string& typed) {
  constexpr std::size_t kMaxLength = 10'000;
  const Text whole = data::from_utf8(typed);
  const Text text(data::trim(whole));
  if (text.empty()) throw InputError("the text is empty; if the image shows none, reject the line");
  if (text.size() > kMaxLength) {
    throw InputError(fmt::format("the text is over the limit of {} characters", kMaxLength));
  }
  const auto control = std::ranges::find_if(text, is_break_or_control);
  if (control == text.end()) return text;
  throw InputError(fmt::format("a label is one line of text, and this has {} at position {}",
                               data::quoted(*control), control - text.begin() + 1));
}

HttpResponse decide(const Routes& routes, std::size_t number, const Json& request) {
  const auto action = choice_in<data::Correction::Action>(request.at("action"));
  const Text text =
      action == data::Correction::Action::accept ? checked_label(request.at("text")) : Text();
  routes.book.pin_page_of(number);
  const bool saved = routes.review.decide(number, action, text, request.at("version"));
  return json_answer(line_json(routes, number), saved ? 200 : 409);
}

HttpResponse post(const Routes& routes, const std::string& path, const Json& request) {
  if (const auto number = numbers_in(path, "line/", routes.review.size()))
    return decide(routes, number->front(), request);
  if (path == "search") return json_answer(search_json(routes, request));
  if (const auto number = numbers_in(path, "skip/", routes.review.size())) {
    routes.review.skip(number->front());
  } else if (path == "palette") {
    routes.palette.add(request.at("add"));
  } else if (path == "train") {
    routes.retraining.start();
  } else if (path == "train/undo") {
    routes.retraining.undo();
  } else if (path == "export" && routes.book.size() > 0) {
    routes.exporter.start(choice_in<PageFormat>(request.at("format")));
  } else {
    return failure(404, "there is no such thing");
  }
  return json_answer(nullptr);
}

HttpResponse get(const Routes& routes, const std::string& path) {
  Review& review = routes.review;
  if (path == "state") return json_answer(state_json(routes));
  if (path == "palette") return json_answer(palette_json(routes));
  if (constexpr std::string_view kNext = "next/"; path.starts_with(kNext)) {
    const auto number = review.next(choice_in<LineKind>(path.substr(kNext.size())));
    return json_answer(number ? line_json(routes, *number) : Json());
  }
  if (const auto number = numbers_in(path, "line/", review.size()))
    return json_answer(line_json(routes, number->front()));
  if (const auto number = numbers_in(path, "image/", review.size()))
    return image_of(review.sample(number->front()));
  if (path == "book.pdf")
    return {200, "application/pdf", data::read_file(routes.exporter.path_of(PageFormat::pdf))};
  if (path == "book.txt")
    return {200, "text/plain; charset=utf-8",
            data::read_file(routes.exporter.path_of(PageFormat::txt))};
  for (const auto& [name, content] : web_files()) {
    if (name != (path.empty() ? "index.html" : path)) continue;
    const char* type = name.ends_with(".js")    ? "javascript"
                       : name.ends_with(".css") ? "css"
                                                : "html";
    return {200, fmt::format("text/{}; charset=utf-8", type), std::string(content)};
  }
  return failure(404, "there is no such thing");
}

}  // namespace

HttpResponse Routes::operator()(const HttpRequest& request) const {
  try {
    if (std::optional<HttpResponse> answer = answer_of_pages(request, book, review))
      return *std::move(answer);
    return request.is_post ? post(*this, request.path, Json::parse(request.body))
                           : get(*this, request.path);
  } catch (const InputError& error) {
    return failure(400, error.what());
  } catch (const Json::exception& error) {
    return failure(400, error.what());
  } catch (const std::exception& error) {
    return failure(500, error.what());
  }
}

}  // namespace crnn::app
