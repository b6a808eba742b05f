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

// What was decided in `crnn review`. docs/review.md has the file's format.

namespace crnn::data {

inline constexpr const char* kCorrectionsName = "crnn.corrections";

struct Correction {
  enum class Action { clear, accept, reject };  ///< `clear` takes an earlier one back.

  Action action = Action::clear;
  Text text = {};         ///< If accepted.
  Text was = {};          ///< The label in the user's own file at the time.
  std::int64_t time = 0;  ///< In milliseconds since 1970.

  /// Not if the user's own file has been given a third text since.
  bool holds_for(TextView label) const;
};

constexpr auto enum_names(Correction::Action) {
  return names("clear", "accept", "reject");
}

/// A line of the corrections file `file`, with its line end.
std::string correction_record(const std::filesystem::path& file, const std::string& image,
                              const Correction& correction);

/// The bytes of such a file, less a last record that a kill has cut short.
std::string_view whole_records(std::string_view bytes);

/// Where `crnn review` keeps the corrections of a folder or a label file.
std::filesystem::path usual_corrections_file(const std::filesystem::path& data);

/// Whether two neighbours in a listing have one written label, as `x.bin.png` and `x.nrm.png` do.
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

  /// Whether any is of a line in or below `folder`, or is kept there.
  bool concern(const std::filesystem::path& folder) const;
  /// The latest for a line, which may be `clear` or no longer hold. Null if it has none. `image`
  /// is as a Sample names it, and `label` tells apart two XML files' texts for that image.
  const Correction* find(const std::string& image, TextView label) const;

  /// Replaces labels, takes rejected lines out, and says so. Gives the number of both. The images
  /// that share a label share its correction.
  std::size_t apply(Listing& listing) const;

 private:
  void read(const std::filesystem::path& file);
  void warn_of_lost_images(std::size_t applied) const;
  std::string real_name(const std::filesystem::path& image) const;

  Log log_;
  std::vector<std::string> files_;
  bool is_named_ = false;
  std::unordered_map<std::string, std::vector<Correction>> by_image_;  ///< The latest last.
  mutable std::unordered_map<std::string, std::filesystem::path> real_folders_;
};

/// The same, for a caller that has no index of the folders.
Corrections corrections_of(const std::filesystem::path& data, const std::string& setting,
                           const Log& log);

}  // namespace crnn::data
