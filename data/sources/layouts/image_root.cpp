#include "data/sources/layouts/image_root.h"

#include <algorithm>
#include <map>

#include "data/image/codecs/header.h"
#include "data/sources/rows/label_row.h"
#include "data/system/folders.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

/// Samples image names evenly from the whole file, since a long run of images may be missing.
std::vector<std::string> some_names(const std::deque<Sample>& samples) {
  constexpr std::size_t kProbes = 32;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < samples.size(); i += 1 + samples.size() / kProbes) {
    names.push_back(samples[i].key);
  }
  return names;
}

bool holds_any(const fs::path& folder, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) {
    std::error_code error;
    return fs::is_regular_file(join_path(folder, name), error) ||
           fs::is_regular_file(join_path(folder, name.substr(0, name.rfind('#'))), error);
  });
}

std::optional<fs::path> find_root(const fs::path& label_file,
                                  const std::vector<std::string>& names) {
  fs::path beside = label_file.parent_path();
  if (holds_any(beside, names)) return beside;
  std::vector<fs::path> below;
  std::error_code error;
  for (const auto& entry : fs::directory_iterator(beside.empty() ? "." : beside, error)) {
    if (entry.is_directory(error) && holds_any(entry.path(), names)) below.push_back(entry.path());
  }
  if (below.size() > 1) {
    // rec_gt_train.txt goes with train/.
    std::ranges::sort(below);
    const auto is_named = [&](const fs::path& folder) {
      return label_file.stem().string().find(folder.filename().string()) != std::string::npos;
    };
    if (std::ranges::count_if(below, is_named) == 1) return *std::ranges::find_if(below, is_named);
    throw InputError(fmt::format("{}: both {} and {} hold images with its names",
                                 label_file.string(), below[0].string(), below[1].string()),
                     "move the file into the right one, or write the folder before each name");
  }
  if (!below.empty()) return below.front();
  for (const fs::path& folder : {fs::path(join_path(beside, "..")), fs::path(".")}) {
    if (holds_any(folder, names)) return folder;
  }
  return std::nullopt;
}

bool is_absolute(const std::string& name) {
  return name.starts_with('/') || name.find(":/") == 1;
}

/// Replaces each row's key, an ID without an extension, by the path of that image anywhere under
/// `root`. Returns false, and changes nothing, if no ID matches an image.
bool name_images_by_id(const fs::path& root, Listing& rows) {
  if (std::error_code error; !fs::is_directory(root, error)) return false;
  std::multimap<std::string, std::string> by_stem;
  for (const FolderIndex& folder : index_folders(root)) {
    const fs::path below = folder.path.lexically_relative(root);
    for (const std::string& name : folder.names) {
      if (is_image_name(name)) by_stem.emplace(fs::path(name).stem(), join_path(below, name));
    }
  }
  // An ID may start with the folders that its image is in.
  const auto images_of = [&](const Sample& row) {
    std::vector<std::string> images;
    auto [found, end] = by_stem.equal_range(fs::path(row.key).filename());
    for (; found != end; ++found) {
      const std::string& name = found->second;
      if (("/" + name.substr(0, name.rfind('.'))).ends_with("/" + row.key)) images.push_back(name);
    }
    return images;
  };
  if (std::ranges::all_of(rows.samples, [&](auto& row) { return images_of(row).empty(); })) {
    return false;
  }
  rows.reject_if([&](Sample& row) -> std::optional<Rejection> {
    const std::vector<std::string> images = images_of(row);
    if (images.size() == 1) row.key = images.front();
    if (images.size() <= 1) return std::nullopt;
    return {{row.place(), Fault::malformed_row,
             fmt::format("{} could be {} or {}", row.key, images[0], images[1])}};
  });
  return true;
}

/// PyLaia's images lie below or beside the folder of its tables. IAM's are in lines/, beside the
/// ascii/ folder that holds lines.txt.
std::optional<fs::path> find_root_of_ids(const fs::path& label_file, Listing& rows) {
  const fs::path beside = label_file.has_parent_path() ? label_file.parent_path() : ".";
  const std::string stem = label_file.stem().string();
  for (const std::string& place :
       std::vector<std::string>{".", "../" + stem, "../imgs", "../images"}) {
    fs::path root = join_path(beside, place);
    if (name_images_by_id(root, rows)) return root;
  }
  return std::nullopt;
}

}  // namespace

fs::path resolve_image_root(const fs::path& label_file, Listing& rows, const Log& log) {
  std::deque<Sample>& samples = rows.samples;
  std::vector<std::string> names = some_names(samples);
  std::optional<fs::path> root = find_root(label_file, names);
  if (!root && std::ranges::all_of(names, is_absolute)) {
    const auto cut_folders = [](std::string& name) { name.erase(0, name.rfind('/') + 1); };
    std::ranges::for_each(names, cut_folders);
    root = find_root(label_file, names);
    if (root) {
      log.warn("{}: its paths are another computer's, so only their file names are used",
               label_file.string());
      for (Sample& sample : samples) cut_folders(sample.key);
    }
  }
  if (!root && !names.empty() && std::ranges::none_of(names, names_an_image)) {
    root = find_root_of_ids(label_file, rows);
  }
  if (root && *root != label_file.parent_path()) {
    log.info("{}: its images are in {}", label_file.string(), root->string());
  }
  return root.value_or(label_file.parent_path());
}

}  // namespace crnn::data
