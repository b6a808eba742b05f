#include "data/sources/discover.h"

#include <algorithm>
#include <format>
#include <set>

#include <spdlog/spdlog.h>

#include "data/image/decode.h"
#include "data/io/input_error.h"
#include "data/sources/gt_pairs.h"
#include "data/sources/labels_csv.h"

namespace crnn {
namespace fs = std::filesystem;
namespace {

constexpr const char* kLayouts =
    "give a folder with a labels.csv (filename,words), or with images and a NAME.gt.txt for each";

void walk(const fs::path& path, std::set<fs::path>& visited, std::vector<Folder>& folders) {
  std::error_code error;
  if (!visited.insert(fs::weakly_canonical(path, error)).second) return;
  const fs::directory_iterator entries(path, error);
  if (error) {
    throw InputError(std::format("{}: cannot list the folder: {}", path.string(), error.message()));
  }
  Folder folder{path, {}};
  std::vector<fs::path> below;
  for (const fs::directory_entry& entry : entries) {
    const std::string name = entry.path().filename().string();
    if (name.starts_with('.') || name == "__MACOSX") continue;
    (entry.is_directory(error) ? below : folder.files).push_back(entry.path());
  }
  std::ranges::sort(folder.files);
  std::ranges::sort(below);
  folders.push_back(std::move(folder));
  for (const fs::path& child : below) walk(child, visited, folders);
}

/// An image that no label mentions is not a sample, but its owner may believe that it is.
void warn_of_unlisted_images(const std::vector<Folder>& folders, const Listing& listing) {
  std::set<std::string> known;
  for (const Sample& sample : listing.samples) known.insert(sample.image);
  for (const Rejection& rejection : listing.rejected) known.insert(rejection.place.file);
  std::vector<std::string> unlisted;
  for (const Folder& folder : folders) {
    for (const fs::path& file : folder.files) {
      const std::string name = file.lexically_normal().string();
      if (is_image_name(file) && !known.contains(name)) unlisted.push_back(name);
    }
  }
  if (unlisted.empty()) return;
  spdlog::warn("{} image(s) have no label and are not used; the first is {}", unlisted.size(),
               unlisted.front());
}

}  // namespace

std::vector<Folder> walk_folders(const fs::path& root) {
  std::set<fs::path> visited;
  std::vector<Folder> folders;
  walk(root, visited, folders);
  return folders;
}

Listing list_samples(const fs::path& path, const ListingOptions& options) {
  std::error_code error;
  if (!fs::exists(path, error)) {
    throw InputError(
        path.string() + ": no such file or folder",
        "a relative path starts from the working folder, " + fs::current_path().string());
  }
  Listing listing;
  if (!fs::is_directory(path)) {
    if (is_image_name(path)) throw InputError(path.string() + ": this is one image", kLayouts);
    list_labels_csv(path, options, listing);
    return listing;
  }

  std::vector<Folder> folders = walk_folders(path);
  std::erase_if(folders, [&](const Folder& folder) {
    return (folder.path / "").string().find(options.select) == std::string::npos;
  });
  if (folders.empty()) {
    throw InputError(
        std::format("{}: no folder's path contains '{}'", path.string(), options.select),
        "correct select_data, or the source's select key");
  }
  for (const Folder& folder : folders) {
    const std::size_t before = listing.samples.size();
    if (const auto table = find_labels_csv(folder)) {
      list_labels_csv(*table, options, listing);
    } else {
      list_gt_pairs(folder, options, listing);
    }
    if (folder.path != path && listing.samples.size() > before) {
      spdlog::info("{}: {} labels", folder.path.string(), listing.samples.size() - before);
    }
  }
  if (listing.samples.empty() && listing.rejected.empty()) {
    throw InputError(path.string() + ": found no labelled images", kLayouts);
  }
  warn_of_unlisted_images(folders, listing);
  return listing;
}

}  // namespace crnn
