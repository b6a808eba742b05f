#pragma once

#include <functional>
#include <span>
#include <utility>

#include "data/sources/listing.h"

// Two samples are duplicates if they are the same line of a page, given by two label files.

namespace crnn::data {

/// Returns a pair (earlier line, duplicate) for each of `lines` that duplicates an earlier one.
/// Lines for which `page_of` returns the same number are on the same page.
std::vector<std::pair<Sample*, Sample*>> find_duplicate_lines(
    std::span<Sample* const> lines, const std::function<std::uint64_t(const Sample&)>& page_of);

/// Where duplicates agree in their text, keeps the one with the more detailed outline, and warns.
void drop_duplicate_lines(Listing& listing, const Log& log);

}  // namespace crnn::data
