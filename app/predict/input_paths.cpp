#include "app/predict/input_paths.h"

#include <algorithm>
#include <iostream>

#include "data/image/decode.h"
#include "data/io/input_error.h"

namespace crnn {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStandardInput = "-";

template <typename Item>
Item pop(std::vector<Item>& items) {
  Item item = std::move(items.back());
  items.pop_back();
  return item;
}

std::optional<std::string> next_listed() {
  for (std::string line; std::getline(std::cin, line);) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line.ends_with('\r')) line.pop_back();
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

}  // namespace

InputPaths::InputPaths(std::vector<std::string> arguments) : arguments_(std::move(arguments)) {
  bool any_exists = false;
  for (const std::string& argument : arguments_) {
    std::error_code error;
    any_exists = any_exists || argument == kStandardInput || fs::exists(argument, error);
    if (!fs::is_directory(argument, error)) continue;
    InputPaths inside;
    inside.enter(argument);
    if (!inside.next()) throw InputError(argument + ": there are no images in this folder");
  }
  if (!any_exists) throw InputError(arguments_.front() + ": no such file or folder");
  std::ranges::reverse(arguments_);
}

std::optional<std::string> InputPaths::next() {
  while (names_.empty()) {
    std::error_code error;
    if (!folders_.empty()) {
      enter(pop(folders_));
    } else if (arguments_.empty()) {
      return std::nullopt;
    } else if (arguments_.back() == kStandardInput) {
      if (auto path = next_listed()) return path;
      arguments_.pop_back();
    } else if (fs::is_directory(arguments_.back(), error)) {
      entered_.clear();
      enter(pop(arguments_));
    } else {
      return pop(arguments_);
    }
  }
  return (folder_ / pop(names_)).string();
}

void InputPaths::enter(const fs::path& folder) {
  std::error_code error;
  if (!entered_.insert(fs::weakly_canonical(folder, error)).second) return;
  const fs::directory_iterator entries(folder, error);
  if (error) throw InputError(folder.string() + ": cannot list the folder: " + error.message());
  folder_ = folder;
  const auto outer = std::ssize(folders_);
  for (const fs::directory_entry& entry : entries) {
    std::string name = entry.path().filename().string();
    if (name.starts_with('.') || name == "__MACOSX") continue;
    if (entry.is_directory(error)) {
      folders_.push_back(entry.path());
    } else if (is_image_name(name)) {
      names_.push_back(std::move(name));
    }
  }
  std::ranges::sort(names_, std::greater());
  std::sort(folders_.begin() + outer, folders_.end(), std::greater());
}

}  // namespace crnn
