#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "data/sources/corrections.h"
#include "data/sources/layouts/part_finder.h"

namespace crnn::data {

struct LineInput {
  std::optional<Sample> part;  ///< Set for a line inside a page or a database.
  std::string bytes;           ///< The image file's, or those that the part's store fetches.
  Text typed;                  ///< Its text from a review, if any.
};

/// Opens lines that are named one at a time, with their corrections. It is thread-safe.
class LineInputs {
 public:
  /// `corrections` is as data.corrections. Throws InputError.
  LineInputs(std::string corrections, Log log);

  /// Throws InputError.
  LineInput open(const std::string& path);

 private:
  const Corrections& corrections_in(const std::filesystem::path& folder);

  std::string setting_;
  Log log_;
  PartFinder parts_;
  std::mutex mutex_;
  std::map<std::filesystem::path, const Corrections*> by_folder_;
  std::map<std::vector<std::filesystem::path>, Corrections> by_files_;
};

}  // namespace crnn::data
