#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <unordered_map>

#include "data/sources/listing.h"

namespace crnn::data {

/// Finds a line by the name that we print for it: `page.jpg#line_id`, or
/// `data.mdb#image-000000001`. It reads each folder's XML once, and is thread-safe.
class PartFinder {
 public:
  /// Returns nothing if `name` does not have that form, or is the name of a real file. Throws
  /// InputError if the page or the database has no such line.
  std::optional<Sample> find(const std::string& name);

 private:
  using Index = std::unordered_map<std::string, Sample>;  // By name, with the file's real path.

  const Index& index_of(const std::filesystem::path& place);

  std::mutex mutex_;
  std::map<std::filesystem::path, Index> indexes_;
};

}  // namespace crnn::data
