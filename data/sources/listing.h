#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>

#include <opencv2/core/types.hpp>

#include "data/image/raster.h"
#include "data/page/line_identity.h"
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
  /// The outline's bounding box, in page widths, or in pixels if the page has no stated size.
  cv::Rect2d box;
  std::size_t corners = 0;
  bool is_sliver = false;        ///< Its outline is far thinner than the others on the page.
  bool misses_baseline = false;  ///< Its baseline lies outside its outline.
};

/// Locates and loads the samples of one label file or folder. They all point to one Store, which
/// keeps each Sample small.
class Store {
 public:
  virtual ~Store() = default;

  virtual Place place(const Sample& sample) const = 0;
  /// The file that holds the image: its own, a page or a database.
  virtual std::string image_file(const Sample& sample) const = 0;
  /// The image's name in messages. For a line inside a page or a database, it is `file#name`.
  virtual std::string image(const Sample& sample) const { return image_file(sample); }
  /// Returns bytes that determine the image, or nothing if it is missing. They are the encoded
  /// image, or for a line on a page, the page's hash and the line's shape. Throws InputError.
  virtual std::optional<std::string> fetch(const Sample& sample) const;
  /// Decodes the image, given the bytes from `fetch`. Throws InputError.
  virtual Image decode(const Sample& sample, std::string_view bytes, int channels) const;
  /// Returns null unless the line is cut from a page. Such a line is far cheaper to load right
  /// after another line of the same page.
  virtual const Region* region(const Sample& /*sample*/) const { return nullptr; }
  /// A fingerprint of the scan that the line is cut from, or 0. Throws InputError.
  virtual std::uint64_t page(const Sample& /*sample*/) const { return 0; }
  /// What ties a correction to this line. It decodes the image or the page. Throws InputError.
  virtual LineIdentity identify(const Sample& sample) const;
};

/// An image and its label.
struct Sample {
  std::shared_ptr<const Store> store;
  std::string key;  ///< With `number`, how the store finds the sample.
  Text label;
  int number = 0;  ///< Consecutive samples have the same number only if they share one label entry.
  // Known once the image has been inspected:
  int width = 0;  ///< At the model's height, with its padding.
  Size size = {};
  std::uint64_t content = 0;   ///< A fingerprint of the image.
  std::uint64_t identity = 0;  ///< The same for all the samples that show one written line.
  std::uint64_t page = 0;      ///< A fingerprint of the scan that it is cut from, if any.
  bool blank = false;          ///< Whether the image is one uniform tone.
  /// The label as its file has it, trimmed, if the model's form differs.
  std::shared_ptr<const Text> typed = {};

  Place place() const { return store->place(*this); }
  std::string image_file() const { return store->image_file(*this); }
  std::string image() const { return store->image(*this); }
  const Region* region() const { return store->region(*this); }
  /// Loads the image, without preprocessing. Throws InputError.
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

/// Makes the rejection for a `file` that could not be read. If `error` starts with the file and
/// line, they become the place and are left out of the reason.
Rejection rejection_of(const std::string& file, Fault fault, const InputError& error);

/// Every sample of a data set is in one of the two lists.
struct Listing {
  std::deque<Sample> samples;  // A vector would need three times the memory while it grows.
  std::deque<Rejection> rejected;

  void append(Listing other) {
    // Moving them one at a time frees the memory of `other` as this listing grows.
    for (; !other.samples.empty(); other.samples.pop_front()) {
      samples.push_back(std::move(other.samples.front()));
    }
    for (; !other.rejected.empty(); other.rejected.pop_front()) {
      rejected.push_back(std::move(other.rejected.front()));
    }
  }

  /// Calls `keep(position)` for each sample in order, and drops those for which it returns false.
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
  /// The column or key that holds the labels. If empty, one with a usual name is chosen.
  std::string label_column = {};
  /// The highest PAGE text index that counts as ground truth. If unset, it is 0 where any line has
  /// index 0, and otherwise there is no limit.
  std::optional<int> text_index = {};
  /// A corrections file, `none`, or `auto` for those that lie with the data.
  std::string corrections = "auto";
  /// Whether lines with no label become samples too, with an empty label.
  bool keep_unlabelled = false;
  /// Whether a line that two XML files give is listed twice.
  bool keep_duplicates = false;
  /// Is told which files were used or skipped, and each choice that was made for the user.
  Log log = {};
};

}  // namespace crnn::data
