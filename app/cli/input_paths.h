#pragma once

#include <optional>

#include "data/system/folders.h"

namespace crnn::app {

/// Iterates over the image paths that `predict`'s arguments stand for. A folder gives its own
/// images in order, and then those of its subfolders. `-` gives the lines of standard input.
class InputPaths {
 public:
  /// Throws InputError if no argument exists, or a folder has no image.
  explicit InputPaths(const std::vector<std::string>& arguments);

  /// The next path. With `peek`, the next call returns it again. Throws InputError if standard
  /// input is not a list of paths.
  std::optional<std::string> next(bool peek = false);

  /// Whether `next` might have to wait for standard input.
  bool may_wait() const;

 private:
  std::optional<std::string> advance();

  std::optional<std::string> peeked_;
  /// A single file, or `-`, is stored as the only name in a folder with an empty path.
  std::vector<data::FolderIndex> folders_;
  std::size_t folder_ = 0;
  std::size_t name_ = 0;
};

}  // namespace crnn::app
