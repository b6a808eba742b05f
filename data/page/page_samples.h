#pragma once

#include <span>

#include "data/base/folders.h"
#include "data/page/xml_file.h"
#include "data/page/xml_pages.h"
#include "data/sources/listing.h"

namespace crnn::data {

/// Adds the lines that `read` finds in each XML file. A file that cannot be read is one rejection.
void add_pages(const FolderIndex& folder, std::span<const std::string> names,
               const ListingOptions& options, Page (*read)(pugi::xml_node root), Listing& listing);

}  // namespace crnn::data
