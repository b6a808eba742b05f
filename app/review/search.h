#pragma once

#include <optional>

#include "app/review/book.h"

namespace crnn::app {

enum class LineFilter { all, open, mine, doubtful, rejected };

constexpr auto enum_names(LineFilter) {
  return data::names("all", "open", "mine", "doubtful", "rejected");
}

struct Search {
  Text text;  ///< What the line's label, or else its reading, must contain.
  bool matches_case = false;
  LineFilter filter = LineFilter::all;
  std::optional<std::size_t> page;
};

/// The numbers of the lines that match. Decided ones come latest first, and others in the order of
/// their pages.
std::vector<std::size_t> search_lines(const Search& search, const Review& review, const Book& book);

}  // namespace crnn::app
