#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "data/sources/listing.h"
#include "data/system/folders.h"
#include "data/text/names.h"

// The corrections that a user made in `crnn review`. docs/reference/review.md has the file's
// format.

namespace crnn::data {

inline constexpr const char* kCorrectionsName = "crnn.corrections";

struct Correction {
  enum class Action { clear, accept, reject };  ///< `clear` takes an earlier one back.

  Action action = Action::clear;
  Text text = {};         ///< The new label, if the action is `accept`.
  Text was = {};          ///< The label in the user's own file when it was reviewed.
  std::int64_t time = 0;  ///< In milliseconds since 1970.

  /// Whether the correction still applies. It does not if the label in the user's file has since
  /// been changed to something other than `was` or `text`.
  bool holds_for(TextView label) const;
};

constexpr auto enum_names(Correction::Action) {
  return names("clear", "accept", "reject");
}

/// A line of the corrections file `file`, with its line end.
std::string correction_record(const std::filesystem::path& file, const std::string& image,
                              const Correction& correction);

/// Returns the bytes of a corrections file, without a last record that is incomplete because its
/// writer was killed.
std::string_view whole_records(std::string_view bytes);

/// Where `crnn review` keeps the corrections of a folder or a label file.
std::filesystem::path usual_corrections_file(const std::filesystem::path& data);

/// Whether two consecutive samples share one label entry, as `x.bin.png` and `x.nrm.png` do.
inline bool have_one_label_entry(const Sample& a, const Sample& b) {
  return a.store == b.store && a.number == b.number;
}

/// The latest correction of each line.
class Corrections {
 public:
  /// `setting` is a file, `none`, or `auto` for the files in the folder of `data`, above it, and in
  /// `folders`. Throws InputError.
  Corrections(const std::string& setting, const std::filesystem::path& data,
              std::span<const FolderIndex> folders, Log log);

  /// Whether any correction is of a line in or below `folder`, or is in a file stored there.
  bool concern(const std::filesystem::path& folder) const;
  /// Returns a line's latest correction, or null if it has none. The correction may be `clear`, or
  /// may no longer apply. `image` is the name from `Sample::image`, and `label` chooses between two
  /// XML files that give that image different texts.
  const Correction* find(const std::string& image, TextView label) const;

  /// Replaces corrected labels, removes rejected lines, and logs the counts. Returns the number of
  /// corrections applied. Images that share a label also share its correction.
  std::size_t apply(Listing& listing) const;

 private:
  void read(const std::filesystem::path& file);
  void warn_of_lost_images(std::size_t applied) const;
  std::string real_name(const std::filesystem::path& image) const;

  Log log_;
  std::vector<std::string> files_;
  bool is_named_ = false;
  std::unordered_map<std::string, std::vector<Correction>> by_image_;  ///< Oldest first.
  mutable std::unordered_map<std::string, std::filesystem::path> real_folders_;
};

/// Constructs Corrections for a caller that has not indexed the folders.
Corrections corrections_of(const std::filesystem::path& data, const std::string& setting,
                           const Log& log);

}  // namespace crnn::data
