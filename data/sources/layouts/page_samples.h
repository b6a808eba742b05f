#pragma once

#include <span>

#include "data/page/formats/xml_file.h"
#include "data/sources/listing.h"
#include "data/system/folders.h"

namespace crnn::data {

/// Adds the lines that `read` finds in each XML file. A file that cannot be read is one rejection.
void add_pages(const FolderIndex& folder, std::span<const std::string> names,
               const ListingOptions& options, Page (*read)(const XmlFile&), Listing& listing);

}  // namespace crnn::data
