#include "data/system/folders.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "data/system/input_error.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

void walk(const fs::path& path, std::set<fs::path>& visited, std::vector<FolderIndex>& folders) {
  std::error_code error;
  if (!visited.insert(fs::weakly_canonical(path, error)).second) return;
  const fs::directory_iterator entries(path, error);
  if (error) {
    throw InputError(fmt::format("{}: cannot list the folder: {}", path.string(), error.message()));
  }
  FolderIndex folder{path, {}};
  std::vector<std::string> below;
  for (const fs::directory_entry& entry : entries) {
    std::string name = entry.path().filename().string();
    if (name.starts_with('.') || name == "__MACOSX") continue;
    (entry.is_directory(error) ? below : folder.names).push_back(std::move(name));
  }
  std::ranges::sort(folder.names);
  std::ranges::sort(below);
  folders.push_back(std::move(folder));
  for (const std::string& child : below) walk(path / child, visited, folders);
}

}  // namespace

std::vector<FolderIndex> index_folders(const fs::path& root) {
  std::set<fs::path> visited;
  std::vector<FolderIndex> folders;
  walk(root, visited, folders);
  return folders;
}

std::string join_path(const fs::path& folder, const std::string& name) {
  std::string joined = name.starts_with('/') ? "" : folder.native();
  if (!joined.empty() && !joined.ends_with('/')) joined += '/';
  joined += name;
  // Most paths are normal already, and parsing a million of them takes seconds.
  const bool normal =
      joined.find("./") == std::string::npos && joined.find("//") == std::string::npos;
  if (normal && !joined.ends_with(".")) return joined;
  fs::path path;
  for (const fs::path& part : fs::path(joined)) {
    // `link/..` is the parent of the link's target, and not the folder that holds the link.
    if (std::error_code error; part == ".." && fs::is_symlink(path, error)) {
      path = fs::weakly_canonical(path, error);
    }
    path = (path / part).lexically_normal();
    if (path.has_relative_path() && !part.empty() && !path.has_filename())
      path = path.parent_path();
  }
  return path.string();
}

fs::path real_folder(const fs::path& folder) {
  std::error_code error;
  return fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder), error);
}

}  // namespace crnn::data
