#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/page/ink_profile.h"
#include "data/sources/corrections_file.h"
#include "data/sources/find_corrections.h"
#include "data/sources/listing.h"

// The corrections that a user made in `crnn review`.

namespace crnn::data {

/// Whether two consecutive samples share one label entry, as `x.bin.png` and `x.nrm.png` do.
inline bool have_one_label_entry(const Sample& a, const Sample& b) {
  return a.store == b.store && a.number == b.number;
}

/// The latest correction of a line, and whether it can be used.
struct Decision {
  enum class State : std::uint8_t {
    none,  ///< There is none, or it was taken back.
    holds,
    label_edited,  ///< The user's own label has been changed since.
    image_changed  ///< It has the line's name, but was made for other pixels.
  };

  const Correction* correction = nullptr;
  State state = State::none;

  bool holds() const { return state == State::holds; }
  bool accepts() const { return holds() && correction->action == Correction::Action::accept; }
};

/// Finds each line's correction. A name only helps to find one: it counts if it was made for the
/// line's pixels. All functions are thread-safe.
class Corrections {
 public:
  /// A line as it is now.
  struct Line {
    std::string id;
    TextView label;
    Box box;
    const Image* crop = nullptr;
    bool is_typed = false;  ///< Whether its XML file says that the label is a person's.
  };

  /// The lines that one file gives a page, or that were found on it.
  struct PageLines {
    std::string scan;
    std::uint64_t fingerprint = 0;
    std::vector<Line> lines;
    bool were_found = false;
    std::string stem = {};         ///< What the names of its cut lines start with.
    bool shares_its_file = false;  ///< With other pages.
  };

  /// Throws InputError. With `for_pages`, it looks up where the lines of older records were cut.
  Corrections(const CorrectionFiles& files, Log log, bool for_pages = false);

  bool empty() const { return records_.empty() && segmentations_.empty(); }
  /// The latest for each page, by its fingerprint. Their scans are real paths.
  const std::map<std::uint64_t, Segmentation>& segmentations() const { return segmentations_; }
  const Log& log() const { return log_; }
  /// The image's path with its folder's links resolved.
  std::string real_name(const std::filesystem::path& image) const;
  /// Whether any correction is of a line in or below `folder`, or is in a file stored there.
  bool concern(const std::filesystem::path& folder) const;

  /// For a line that is an image of its own. `identify` is called only if the name has a record.
  Decision decide(const std::string& image, TextView label,
                  const std::function<LineIdentity()>& identify) const;
  /// For each line of a page. Warns of its corrections that fit none of them.
  std::vector<Decision> decide(const PageLines& page, const Log& log) const;
  /// For each sample. Only images that have records are decoded. Images that share a label also
  /// share its correction.
  std::vector<Decision> decide(const std::deque<Sample>& samples) const;

  /// Changes whenever the decisions on this page, or on this image of a line, may have.
  std::uint64_t fingerprint_for(const std::string& scan, std::uint64_t page) const;

  /// The number of accepted lines that were cut from a page of this stem, but not from these
  /// pixels.
  std::size_t count_of_other_pixels(const std::filesystem::path& source, const std::string& stem,
                                    std::uint64_t page) const;

  /// Replaces corrected labels, removes rejected lines, and logs the counts. Returns the number of
  /// corrections applied.
  std::size_t apply(Listing& listing, std::span<const Decision> decisions) const;

 private:
  /// Oldest first. A record's `image` is its real path.
  using Records = std::vector<const CorrectionRecord*>;

  void read(const std::filesystem::path& file, bool cut_lines_only, bool for_pages);
  std::vector<Decision> decide(std::span<const Sample* const> lines) const;
  void warn_of_lost_images(std::size_t applied) const;
  Log log_;
  std::map<std::uint64_t, Segmentation> segmentations_;
  std::vector<std::string> files_;
  bool is_named_ = false;
  std::vector<CorrectionRecord> records_;  ///< Oldest first.
  std::unordered_map<std::string, Records> by_image_;
  std::unordered_map<std::string, Records> by_scan_;  ///< Those named SCAN#ID.
  std::unordered_map<std::string, Records>
      by_stem_;  ///< Of the scan, or of a cut line before its number.
  std::unordered_map<std::uint64_t, Records> by_page_;
  /// Cut lines that do not name their page, by the stem of their image without the line's number.
  std::unordered_multimap<std::string, std::pair<const CorrectionRecord*, InkProfile>>
      without_origin_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, std::filesystem::path> real_folders_;
};

}  // namespace crnn::data
