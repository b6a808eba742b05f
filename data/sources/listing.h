#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include <opencv2/core/mat.hpp>

#include "data/text/unicode.h"

namespace crnn::data {

/// Where a label is written.
struct Place {
  std::string file;
  int line = 1;

  std::string text() const { return file + ":" + std::to_string(line); }
};

struct Sample;

/// Where the samples of one label file or folder lie. They share it, which keeps each one small.
class Store {
 public:
  virtual ~Store() = default;

  virtual Place place(const Sample& sample) const = 0;
  /// The file that holds the image: its own, a page or a database.
  virtual std::string image_file(const Sample& sample) const = 0;
  /// For people. A line inside a page or a database has `#` and its name after the file's.
  virtual std::string image(const Sample& sample) const { return image_file(sample); }
  /// Bytes that settle the picture, or nothing if it is missing. Throws InputError.
  virtual std::optional<std::string> fetch(const Sample& sample) const;
  /// The picture from those bytes. Throws InputError.
  virtual cv::Mat decode(const Sample& sample, std::string_view bytes, int channels) const;
  /// Whether a sample costs far more alone than right after its neighbour.
  virtual bool is_sequential() const { return false; }
  /// Whether its outline is far thinner than those of the other lines on its page.
  virtual bool is_sliver(const Sample& /*sample*/) const { return false; }
};

/// An image and its label.
struct Sample {
  std::shared_ptr<const Store> store;
  std::string key;  ///< With `number`, how the store finds the sample.
  Text label;
  int number = 0;
  // Known once the image has been inspected:
  int width = 0;  ///< At the model's height, with its padding.
  cv::Size size = {};
  std::uint64_t content = 0;  ///< A fingerprint of the image.
  bool blank = false;         ///< It has one tone all over.
  /// The label as its file has it, trimmed, if the model's form differs.
  std::shared_ptr<const Text> typed = {};

  Place place() const { return store->place(*this); }
  std::string image_file() const { return store->image_file(*this); }
  std::string image() const { return store->image(*this); }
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
  std::deque<Sample> samples;  // A vector would need thrice the memory while it grows.
  std::deque<Rejection> rejected;

  void append(Listing other) {
    // One at a time, so that the memory of the one list is free for the other.
    for (; !other.samples.empty(); other.samples.pop_front()) {
      samples.push_back(std::move(other.samples.front()));
    }
    for (; !other.rejected.empty(); other.rejected.pop_front()) {
      rejected.push_back(std::move(other.rejected.front()));
    }
  }

  /// Asks `keep(position)` of each sample in turn, and drops the others.
  template <typename Keep>
  void keep_if(Keep keep) {
    std::size_t kept = 0;
    for (std::size_t position = 0; position < samples.size(); ++position) {
      if (!keep(position)) continue;
      if (kept != position) samples[kept] = std::move(samples[position]);
      ++kept;
    }
    samples.resize(kept);
  }

  /// Moves to `rejected` each sample for which `judge(sample)` gives a Rejection.
  template <typename Judge>
  void reject_if(Judge judge) {
    keep_if([&](std::size_t position) {
      std::optional<Rejection> rejection = judge(samples[position]);
      if (!rejection) return true;
      rejected.push_back(*std::move(rejection));
      return false;
    });
  }
};

struct ListingOptions {
  std::string encoding = "auto";
  /// Whether quotes in a label table are CSV syntax or text. Unset: decided for each file.
  std::optional<bool> csv_quoting = {};
  /// Only folders whose path contains this are used.
  std::string select = {};
  std::string layout = "auto";
};

}  // namespace crnn::data
