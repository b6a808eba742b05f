#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include <opencv2/core/types.hpp>

#include "data/image/raster.h"
#include "data/system/input_error.h"
#include "data/system/log.h"
#include "data/text/unicode.h"

namespace crnn::data {

/// Where a label is written.
struct Place {
  std::string file;
  int line = 1;

  std::string text() const { return file + ":" + std::to_string(line); }
};

struct Sample;

/// Where a line lies on its page.
struct Region {
  cv::Rect2d box;  ///< Around its outline, in the page's widths; or in pixels if it has no size.
  std::size_t corners = 0;
  bool is_sliver = false;        ///< Its outline is far thinner than the others on the page.
  bool misses_baseline = false;  ///< Its baseline lies outside its outline.
};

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
  virtual Image decode(const Sample& sample, std::string_view bytes, int channels) const;
  /// Null unless the line is cut from a page. It then costs far more alone than right after its
  /// neighbour.
  virtual const Region* region(const Sample& /*sample*/) const { return nullptr; }
  /// A fingerprint of that page's scan, or 0. Throws InputError.
  virtual std::uint64_t page(const Sample& /*sample*/) const { return 0; }
};

/// An image and its label.
struct Sample {
  std::shared_ptr<const Store> store;
  std::string key;  ///< With `number`, how the store finds the sample.
  Text label;
  int number = 0;  ///< The same for neighbours only if they share one written label.
  // Known once the image has been inspected:
  int width = 0;  ///< At the model's height, with its padding.
  Size size = {};
  std::uint64_t content = 0;   ///< A fingerprint of the image.
  std::uint64_t identity = 0;  ///< The same for all the samples that show one written line.
  std::uint64_t page = 0;      ///< A fingerprint of the scan that it is cut from, if any.
  bool blank = false;          ///< It has one tone all over.
  /// The label as its file has it, trimmed, if the model's form differs.
  std::shared_ptr<const Text> typed = {};

  Place place() const { return store->place(*this); }
  std::string image_file() const { return store->image_file(*this); }
  std::string image() const { return store->image(*this); }
  const Region* region() const { return store->region(*this); }
  /// As it was scanned. Throws InputError.
  Image pixels(int channels) const;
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
  uncorrected_text,
};

/// A sample that cannot be used.
struct Rejection {
  Place place;
  Fault fault;
  std::string reason;
};

/// For a `file` that could not be read. The place that `error` starts with is not repeated.
Rejection rejection_of(const std::string& file, Fault fault, const InputError& error);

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
  /// The column or key of the labels. Empty: one with a usual name.
  std::string label_column = {};
  /// The highest index of a PAGE line's text that is ground truth. Unset: 0 if any line has it.
  std::optional<int> text_index = {};
  /// A corrections file, `none`, or `auto` for those that lie with the data.
  std::string corrections = "auto";
  /// Whether lines with no label are samples too, with an empty one.
  bool keep_unlabelled = false;
  /// Hears what was taken, what was passed over, and each choice that was made for the user.
  Log log = {};
};

}  // namespace crnn::data
