#pragma once

#include <charconv>
#include <optional>

#include <nlohmann/json.hpp>

#include "app/review/http_server.h"
#include "data/text/json_text.h"
#include "data/text/strings.h"

// What the files of routes share.

namespace crnn::app {

using Json = nlohmann::ordered_json;

inline HttpResponse json_answer(const Json& value, int status = 200) {
  return {status, "application/json", data::json_text(value)};
}

inline HttpResponse failure(int status, const std::string& cause) {
  return json_answer({{"error", cause}}, status);
}

/// The numbers in a path such as `scan/12/0/0`, if it has `count` of them and the first is below
/// `limit`.
inline std::optional<std::vector<std::size_t>> numbers_in(std::string_view path,
                                                          std::string_view prefix,
                                                          std::size_t limit,
                                                          std::size_t count = 1) {
  if (!path.starts_with(prefix)) return std::nullopt;
  std::vector<std::size_t> numbers;
  for (const std::string_view part : data::split(path.substr(prefix.size()), '/')) {
    const auto [end, error] = std::from_chars(part.begin(), part.end(), numbers.emplace_back());
    if (error != std::errc() || end != part.end() || numbers.back() > 1'000'000'000)
      return std::nullopt;
  }
  return numbers.size() == count && numbers.front() < limit ? std::optional(numbers) : std::nullopt;
}

}  // namespace crnn::app
