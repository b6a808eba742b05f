#pragma once

#include <optional>

#include "data/system/folders.h"

namespace crnn::app {

/// The images that `predict`'s arguments stand for, one at a time. A folder gives its images in
/// order and then its folders'; `-` gives the lines of standard input.
class InputPaths {
 public:
  /// Throws InputError if no argument exists, or a folder has no image.
  explicit InputPaths(const std::vector<std::string>& arguments);

  /// With `peek`, the same path comes again. Throws InputError if standard input is no list.
  std::optional<std::string> next(bool peek = false);

  /// Whether `next` might have to wait for standard input.
  bool may_wait() const;

 private:
  std::optional<std::string> advance();

  std::optional<std::string> peeked_;
  std::vector<data::FolderIndex> folders_;  ///< A file or `-` is a name in a folder without a path.
  std::size_t folder_ = 0;
  std::size_t name_ = 0;
};

}  // namespace crnn::app
