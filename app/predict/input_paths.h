#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace crnn {

/// The images that `predict`'s arguments stand for, one at a time. A folder gives its images in
/// order and then its folders'; `-` gives the lines of standard input.
class InputPaths {
 public:
  /// Throws InputError if no argument exists, or a folder has no image.
  explicit InputPaths(std::vector<std::string> arguments);

  std::optional<std::string> next();

 private:
  InputPaths() = default;
  void enter(const std::filesystem::path& folder);

  std::vector<std::string> arguments_;  ///< These three have the next one last.
  std::vector<std::filesystem::path> folders_;
  std::vector<std::string> names_;  ///< Of the images in `folder_`.
  std::filesystem::path folder_;
  std::set<std::filesystem::path> entered_;  ///< For one argument, since links can form a loop.
};

}  // namespace crnn
