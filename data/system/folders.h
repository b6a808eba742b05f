#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace crnn::data {

/// The names of the files directly inside one folder, sorted. A million of them fit where as many
/// whole paths would not.
struct FolderIndex {
  std::filesystem::path path;
  std::vector<std::string> names;
};

/// `root` and every folder below it, in a fixed order. Links are followed; hidden entries are not.
std::vector<FolderIndex> index_folders(const std::filesystem::path& root);

/// `name` in `folder`, in normal form. As for the system, `..` leads on from where a link points.
std::string join_path(const std::filesystem::path& folder, const std::string& name);

}  // namespace crnn::data
