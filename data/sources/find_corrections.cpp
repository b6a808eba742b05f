#include "data/sources/find_corrections.h"

#include <algorithm>
#include <set>

#include "data/sources/corrections_file.h"
#include "data/system/folders.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

fs::path folder_of(const fs::path& data) {
  std::error_code error;
  return fs::is_directory(data, error) ? data : data.parent_path();
}

void add_places(const fs::path& data, std::span<const FolderIndex> folders,
                std::set<fs::path>& places) {
  for (fs::path folder = real_folder(folder_of(data)); places.insert(folder).second;) {
    folder = folder.parent_path();
  }
  for (const FolderIndex& folder : folders) {
    if (std::ranges::binary_search(folder.names, kCorrectionsName))
      places.insert(real_folder(folder.path));
  }
}

std::vector<fs::path> files_in(const std::set<fs::path>& places) {
  std::vector<fs::path> files;
  for (const fs::path& place : places) {
    if (std::error_code error; fs::is_regular_file(place / kCorrectionsName, error))
      files.push_back(place / kCorrectionsName);
  }
  return files;
}

}  // namespace

fs::path usual_corrections_file(const fs::path& data) {
  return folder_of(data) / kCorrectionsName;
}

CorrectionFiles find_corrections(const std::string& setting, const fs::path& data,
                                 std::span<const FolderIndex> folders) {
  if (setting == "none") return {};
  if (setting != "auto") return {.own = {setting}, .are_named = true};
  std::set<fs::path> places;
  add_places(data, folders, places);
  return {files_in(places)};
}

CorrectionFiles find_page_corrections(const std::string& setting,
                                      std::span<const std::string> inputs) {
  if (setting != "auto") return find_corrections(setting, {}, {});
  std::error_code error;
  std::set<fs::path> places;
  std::set<fs::path> parents;
  std::set<fs::path> beside;
  for (const std::string& input : inputs) {
    const bool is_folder = fs::is_directory(input, error);
    add_places(input, is_folder ? index_folders(input) : std::vector<FolderIndex>(), places);
    fs::path folder = real_folder(folder_of(input));
    if (!folder.has_filename()) folder = folder.parent_path();
    if (!is_folder) parents.insert(folder);
    parents.insert(folder.parent_path());
    for (; folder.has_filename(); folder = folder.parent_path())
      beside.insert(folder.string() + "-lines");
  }
  for (const fs::path& parent : parents) {
    for (const fs::directory_entry& entry : fs::directory_iterator(parent, error)) {
      if (entry.is_directory(error) && !entry.path().filename().string().starts_with('.'))
        beside.insert(real_folder(entry));
    }
  }
  std::erase_if(beside, [&](const fs::path& folder) { return places.contains(folder); });
  return {files_in(places), files_in(beside)};
}

}  // namespace crnn::data
