#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "data/text/unicode.h"

namespace crnn {

/// Where a label is written.
struct Place {
  std::string file;
  int line = 1;

  std::string text() const { return file + ":" + std::to_string(line); }
};

/// An image file and its label.
struct Sample {
  std::string image;
  Text label;
  Place place;
  // Known once the image has been inspected:
  std::uint64_t content = 0;  ///< A fingerprint of the file.
  int width = 0;              ///< At the model's height, with its padding.
};

enum class Fault {
  malformed_row,
  duplicate_row,
  missing_label,
  unreadable_label,
  empty_label,
  missing_image,
  unreadable_image,
  outside_charset,
  long_label,
  too_few_frames,
};

/// A sample that cannot be used.
struct Rejection {
  Place place;
  Fault fault;
  std::string reason;
};

/// Every sample of a data set is in one of the two lists.
struct Listing {
  std::vector<Sample> samples;
  std::vector<Rejection> rejected;

  /// Moves to `rejected` each sample for which `judge(sample)` gives a Rejection.
  template <typename Judge>
  void reject_if(Judge judge) {
    std::vector<Sample> kept;
    for (Sample& sample : samples) {
      if (std::optional<Rejection> rejection = judge(sample)) {
        rejected.push_back(*std::move(rejection));
      } else {
        kept.push_back(std::move(sample));
      }
    }
    samples = std::move(kept);
  }
};

struct ListingOptions {
  std::string encoding = "auto";
  /// Whether quotes in a label table are CSV syntax or text. Unset: decided for each file.
  std::optional<bool> csv_quoting = {};
  /// Only folders whose path contains this are used.
  std::string select = {};
};

/// The files directly inside one folder, sorted.
struct Folder {
  std::filesystem::path path;
  std::vector<std::filesystem::path> files;
};

}  // namespace crnn
