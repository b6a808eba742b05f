#pragma once

#include <filesystem>
#include <vector>

#include "data/page/document.h"

namespace crnn::data {

/// Numbers in names count by their value, so `2.png` comes before `10.png`.
bool in_natural_order(const std::filesystem::path& a, const std::filesystem::path& b);

/// Sorts by name the pages of each book that is spread over folders, such as alto/, page/ and jpg/.
/// Two folders belong to one book if an XML file in one is named after its scan in the other. The
/// books keep their order.
void put_in_book_order(std::vector<Document>& documents);

}  // namespace crnn::data
