#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <optional>
#include <string>
#include <vector>

#include "data/system/random.h"

namespace crnn::data {

/// One line's or page's result, in a file. Its `key` is a fingerprint of all that it was made from:
/// the input's bytes, the corrections, the model and the settings.
struct Part {
  std::uint64_t key = 0;
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  std::uint64_t content = 0;  ///< The fingerprint of its bytes.
};

/// What `predict` notes of each file that it writes, in `.crnn/NAME` beside it. It holds no text.
struct Receipt {
  std::uint64_t job = 0;  ///< A fingerprint of all its parts' keys, or 0 if it is not finished.
  std::uint64_t source =
      0;  ///< A fingerprint of its input's path, if its name was chosen from that.
  std::uint64_t size = 0;
  std::uint64_t content = 0;
  std::uint64_t earlier_content = 0;  ///< Of the file that it is about to replace.
  std::vector<Part> parts = {};

  bool covers(std::uint64_t bytes) const { return bytes == content || bytes == earlier_content; }
};

/// Adds a part's key to that of a job, which starts from 1. It stays 0 once either is.
inline std::uint64_t job_with(std::uint64_t job, std::uint64_t part) {
  return job == 0 || part == 0 ? 0 : Random{job, part}.next();
}

std::filesystem::path receipt_path(const std::filesystem::path& output);

/// Nothing if there is none, or it is damaged.
std::optional<Receipt> read_receipt(const std::filesystem::path& output);

void write_receipt(const std::filesystem::path& output, const Receipt& receipt);

/// The `source` of the outputs that are named after `input` in `folder`.
std::uint64_t source_in(const std::filesystem::path& folder, const std::filesystem::path& input);

bool has_receipt(const std::filesystem::path& output);

/// Whether the file is just as `predict` wrote it.
bool is_unedited(const std::filesystem::path& output);

/// Whether this job wrote the file. It may have been corrected since, but not cut short.
bool is_finished(const std::filesystem::path& output, std::uint64_t job);

/// The part's bytes, unless the file no longer has them there.
std::optional<std::string> read_part(std::istream& file, const Part& part);

}  // namespace crnn::data
