#include "app/commands/input_paths.h"

#include <iostream>

#include "data/base/input_error.h"
#include "data/image/decode.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStandardInput = "-";

std::optional<std::string> next_listed() {
  for (std::string line; std::getline(std::cin, line);) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

}  // namespace

InputPaths::InputPaths(const std::vector<std::string>& arguments) {
  bool any_exists = false;
  for (const std::string& argument : arguments) {
    std::error_code error;
    any_exists = any_exists || argument == kStandardInput || fs::exists(argument, error);
    if (!fs::is_directory(argument, error)) {
      folders_.push_back({{}, {argument}});
      continue;
    }
    const std::size_t before = folders_.size();
    for (data::FolderIndex& folder : data::index_folders(argument)) {
      std::erase_if(folder.names,
                    [](const std::string& name) { return !data::is_image_name(name); });
      if (!folder.names.empty()) folders_.push_back(std::move(folder));
    }
    if (folders_.size() == before)
      throw InputError(argument + ": there are no images in this folder");
  }
  if (!any_exists) throw InputError(arguments.front() + ": no such file or folder");
}

std::optional<std::string> InputPaths::next() {
  for (; folder_ < folders_.size(); ++folder_, name_ = 0) {
    const auto& [path, names] = folders_[folder_];
    if (names.front() == kStandardInput) {
      if (auto listed = next_listed()) return listed;
    } else if (name_ < names.size()) {
      return (path / names[name_++]).string();
    }
  }
  return std::nullopt;
}

}  // namespace crnn::app
