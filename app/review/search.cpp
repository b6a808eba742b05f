#include "app/review/search.h"

#include <algorithm>

namespace crnn::app {
namespace {

bool passes(const Review::Line& line, LineFilter filter) {
  switch (filter) {
    case LineFilter::open:
      return line.is_open();
    case LineFilter::mine:
      return line.decision.action == data::Correction::Action::accept;
    case LineFilter::doubtful:
      return line.is_doubtful();
    case LineFilter::rejected:
      return line.decision.action == data::Correction::Action::reject;
    case LineFilter::all:
      break;
  }
  return true;
}

}  // namespace

std::vector<std::size_t> search_lines(const Search& search, const Review& review,
                                      const Book& book) {
  const auto folded = [&](TextView text) {
    return data::normalize(search.matches_case ? Text(text) : data::to_lower(text),
                           data::Normalization::nfc);
  };
  const Text wanted = folded(search.text);
  std::vector<std::pair<std::int64_t, std::size_t>> found;  // A rank, and the number.
  review.for_each_line([&](std::size_t number, const Review::Line& line) {
    if (passes(line, search.filter) &&
        (wanted.empty() || folded(line.text()).find(wanted) != Text::npos))
      found.emplace_back(-line.decision.time, number);
  });
  if (search.page)
    std::erase_if(found,
                  [&](const auto& line) { return book.page_of(line.second) != search.page; });
  if (search.filter != LineFilter::mine && search.filter != LineFilter::rejected) {
    for (auto& [rank, number] : found)
      rank = static_cast<std::int64_t>(book.page_of(number).value_or(0));
  }
  std::ranges::sort(found);
  std::vector<std::size_t> numbers;
  numbers.reserve(found.size());
  for (const auto& [rank, number] : found) numbers.push_back(number);
  return numbers;
}

}  // namespace crnn::app
