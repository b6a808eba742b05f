#pragma once

#include "data/sources/listing.h"

namespace crnn {

std::optional<std::filesystem::path> find_labels_csv(const Folder& folder);

/// Adds the rows of EasyOCR's `labels.csv`. Image names are relative to the table's folder.
void list_labels_csv(const std::filesystem::path& table, const ListingOptions& options,
                     Listing& listing);

}  // namespace crnn
