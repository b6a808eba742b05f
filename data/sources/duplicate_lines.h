#pragma once

#include <functional>
#include <span>
#include <utility>

#include "data/sources/listing.h"

// Twins are one line of a page as two label files give it.

namespace crnn::data {

/// Each of `lines` that has a twin among the earlier ones, after that twin. Lines that `page_of`
/// gives the same number lie on one page.
std::vector<std::pair<Sample*, Sample*>> find_duplicate_lines(
    std::span<Sample* const> lines, const std::function<std::uint64_t(const Sample&)>& page_of);

/// Of twins that agree in their text, keeps the one with the finer outline, and warns.
void drop_duplicate_lines(Listing& listing, const Log& log);

}  // namespace crnn::data
