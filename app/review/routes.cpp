#include "app/review/routes.h"

#include <charconv>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "app/output/text_output.h"
#include "app/review/palette.h"
#include "app/review/web_files.h"
#include "data/image/codecs/encode.h"
#include "data/image/resize.h"
#include "data/system/input_error.h"
#include "data/text/character_names.h"

namespace crnn::app {
namespace {

using Json = nlohmann::ordered_json;

HttpResponse json(const Json& value, int status = 200) {
  return {status, "application/json", json_text(value)};
}

HttpResponse failure(int status, const std::string& cause) {
  return json({{"error", cause}}, status);
}

/// The number in a path such as `line/12`, if it is that of a line.
std::optional<std::size_t> number_in(std::string_view path, std::string_view prefix,
                                     const Review& review) {
  if (!path.starts_with(prefix)) return std::nullopt;
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(path.begin() + prefix.size(), path.end(), number);
  const bool valid = error == std::errc() && end == path.end() && number < review.samples().size();
  return valid ? std::optional(number) : std::nullopt;
}

Json line_json(Review& review, std::size_t number) {
  const data::Sample& sample = review.samples()[number];
  const auto [decision, found] = review.line(number);
  const model::Assessment assessment = found.value_or(model::Assessment());
  return {{"number", number},
          {"file", sample.image()},
          {"label", data::to_utf8(data::trim(sample.label))},
          {"reading", data::to_utf8(assessment.text)},
          {"confidence", assessment.confidence},
          {"score", assessment.suspicion},
          {"fault", assessment.error},
          {"action", data::name_of(decision.action)},
          {"text", data::to_utf8(decision.text)},
          {"version", decision.time}};
}

Json training_json(const Retraining::Status& status) {
  Json training = {{"running", status.running}, {"rounds", status.rounds}, {"error", status.error}};
  if (const auto& result = status.result) {
    training.update({{"cer_before", result->cer_before},
                     {"cer", result->cer},
                     {"held_out", result->held_out},
                     {"model", result->model}});
  }
  return training;
}

Json state_json(const Routes& routes) {
  const Review::Tally tally = routes.review.tally();
  Json recent = Json::array();
  for (const auto& [number, decision] : tally.recent) {
    recent.push_back({{"number", number},
                      {"action", data::name_of(decision.action)},
                      {"text", data::to_utf8(decision.text)}});
  }
  return {{"data", routes.data},
          {"corrections", routes.corrections},
          {"open", {{"unlabelled", tally.open[0]}, {"labelled", tally.open[1]}}},
          {"accepted", tally.accepted},
          {"rejected", tally.rejected},
          {"unread", tally.unread},
          {"recent", recent},
          {"right_to_left", routes.review.reader()->spec().text.direction == data::Direction::rtl},
          {"training", training_json(routes.retraining.status())}};
}

Json palette_json(const Review& review) {
  Json keys = Json::array();
  for (const char32_t c :
       palette_of(review.reader()->spec().charset.characters(), review.characters())) {
    keys.push_back({{"character", data::to_utf8({&c, 1})}, {"name", data::describe(c)}});
  }
  return keys;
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

HttpResponse decide(Review& review, std::size_t number, const std::string& body) {
  const Json request = Json::parse(body);
  const auto action =
      data::enum_named<data::Correction::Action>(request.at("action").get<std::string>());
  if (!action) throw InputError("the action is not accept, reject or clear");
  const bool has_text = *action == data::Correction::Action::accept;
  const Text text = has_text ? checked_label(request.at("text")) : Text();
  const bool saved = review.decide(number, *action, text, request.at("version"));
  return json(line_json(review, number), saved ? 200 : 409);
}

HttpResponse post(const Routes& routes, const HttpRequest& request) {
  if (const auto number = number_in(request.path, "line/", routes.review)) {
    return decide(routes.review, *number, request.body);
  }
  if (const auto number = number_in(request.path, "skip/", routes.review)) {
    routes.review.skip(*number);
    return json(nullptr);
  }
  if (request.path != "train") return failure(404, "there is no such thing");
  routes.retraining.start();
  return json(nullptr);
}

HttpResponse get(const Routes& routes, const std::string& path) {
  Review& review = routes.review;
  if (path == "state") return json(state_json(routes));
  if (path == "palette") return json(palette_json(review));
  if (path == "next/labelled" || path == "next/unlabelled") {
    const auto number =
        review.next(path == "next/labelled" ? LineKind::labelled : LineKind::unlabelled);
    return json(number ? line_json(review, *number) : Json());
  }
  if (const auto number = number_in(path, "line/", review)) return json(line_json(review, *number));
  if (const auto number = number_in(path, "image/", review)) {
    return image_of(review.samples()[*number]);
  }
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
    return request.is_post ? post(*this, request) : get(*this, request.path);
  } catch (const InputError& error) {
    return failure(400, error.what());
  } catch (const Json::exception& error) {
    return failure(400, error.what());
  } catch (const std::exception& error) {
    return failure(500, error.what());
  }
}

}  // namespace crnn::app
