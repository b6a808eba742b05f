#pragma once

#include <optional>

#include "data/system/folders.h"
#include "data/system/log.h"

namespace crnn::app {

/// Iterates over the image paths that `predict`'s arguments stand for. A folder gives its own
/// images in order, and then those of its subfolders. `-` gives the lines of standard input.
class InputPaths {
 public:
  /// Throws InputError if no argument exists, or a folder has no image.
  InputPaths(const std::vector<std::string>& arguments, const Log& log);

  /// Throws InputError if standard input is not a list of paths.
  std::optional<std::string> next();

  /// Whether `next` might have to wait for standard input.
  bool may_wait() const;

 private:
  /// A single file, or `-`, is stored as the only name in a folder with an empty path.
  std::vector<data::FolderIndex> folders_;
  std::size_t folder_ = 0;
  std::size_t name_ = 0;
};

}  // namespace crnn::app
