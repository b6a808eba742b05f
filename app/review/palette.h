#pragma once

#include <filesystem>
#include <mutex>
#include <unordered_map>

#include "data/text/unicode.h"

namespace crnn::app {

/// The characters that the page offers for typing. All functions are thread-safe.
class Palette {
 public:
  /// `alphabet` may be empty. `file` keeps what the user adds.
  Palette(Text alphabet, std::filesystem::path file);

  /// The user's own come first. Then come the non-ASCII characters of the alphabet, or without one,
  /// those of `charset` in the data's main script, and any others that the labels have. `counts`
  /// says how often each occurs in the labels and the readings, and those that do come earlier.
  Text characters(TextView charset, const std::unordered_map<char32_t, std::size_t>& counts,
                  TextView labelled) const;
  /// Takes characters, numbers such as U+04E7, and presets or ranges in braces. Throws InputError.
  void add(const std::string& typed);

 private:
  const Text alphabet_;
  const std::filesystem::path file_;
  mutable std::mutex mutex_;
  Text own_;
};

}  // namespace crnn::app
