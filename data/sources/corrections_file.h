#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "data/page/line_identity.h"
#include "data/page/segmentation.h"
#include "data/system/log.h"
#include "data/text/names.h"
#include "data/text/unicode.h"

// The file in which `crnn review` keeps a user's corrections. docs/reference/review.md has its
// format.

namespace crnn::data {

inline constexpr const char* kCorrectionsName = "crnn.corrections";

struct Correction {
  enum class Action { clear, accept, reject };  ///< `clear` takes an earlier one back.

  Action action = Action::clear;
  Text text = {};              ///< The new label, if the action is `accept`.
  Text was = {};               ///< The label in the user's own file when it was reviewed.
  std::int64_t time = 0;       ///< In milliseconds since 1970.
  LineIdentity identity = {};  ///< A record may lack it, and is then tied to its name alone.

  /// Whether the correction still applies. It does not if the label in the user's file has since
  /// been changed to something other than `was` or `text`.
  bool holds_for(TextView label) const;
};

constexpr auto enum_names(Correction::Action) {
  return names("clear", "accept", "reject");
}

struct CorrectionRecord : Correction {
  std::string image;  ///< The line's name, relative to the file's folder.
};

/// A line of the corrections file `file`, with its line end.
std::string correction_record(const std::filesystem::path& file, const std::string& image,
                              const Correction& correction);

/// The same for a page's lines. Those that are as in `before` are written as their IDs alone.
std::string segmentation_record(const std::filesystem::path& file, const Segmentation& now,
                                std::span<const Segmentation::Line> before);

/// Returns the bytes of a corrections file, without a last record that is incomplete because its
/// writer was killed.
std::string_view whole_records(std::string_view bytes);

struct CorrectionsFile {
  std::vector<CorrectionRecord> records;
  /// The last for each page, by its fingerprint. Their scans are relative to the file's folder.
  std::map<std::uint64_t, Segmentation> segmentations;
};

/// Throws InputError for a line that is no correction.
CorrectionsFile read_corrections(const std::filesystem::path& file, const Log& log);

}  // namespace crnn::data
