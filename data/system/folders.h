#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace crnn::data {

/// The sorted names of the files directly inside one folder. Names take far less memory than whole
/// paths, which matters at a million files.
struct FolderIndex {
  std::filesystem::path path;
  std::vector<std::string> names;
};

/// Indexes `root` and every folder below it, in a fixed order. It follows symbolic links, and skips
/// hidden entries.
std::vector<FolderIndex> index_folders(const std::filesystem::path& root);

/// Joins `folder` and `name`, and normalises the path. As in the operating system, `..` after a
/// symbolic link leads to the parent of the link's target.
std::string join_path(const std::filesystem::path& folder, const std::string& name);

/// Resolves every symbolic link, so that a file has the same name by whichever path it is reached.
std::filesystem::path real_folder(const std::filesystem::path& folder);

}  // namespace crnn::data
