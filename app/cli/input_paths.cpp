#include "app/cli/input_paths.h"

#include <iostream>
#include <utility>

#include <poll.h>
#include <unistd.h>

#include "data/image/codecs/decode.h"
#include "data/page/formats/passed_over.h"
#include "data/system/input_error.h"

namespace crnn::app {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kStandardInput = "-";

std::optional<std::string> next_listed() {
  for (std::string line; std::getline(std::cin, line);) {
    if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
    if (line.ends_with('\r')) line.pop_back();
    if (line.find('\0') != std::string::npos || line == "\x89PNG" ||
        (line.size() == 2 && data::read_image_header(line) && !fs::exists(line))) {
      throw InputError(
          "- takes a list of image paths, one on each line, and standard input holds none",
          "to read an image from standard input, give /dev/stdin in place of -");
    }
    if (!line.empty()) return line;
  }
  return std::nullopt;
}

}  // namespace

InputPaths::InputPaths(const std::vector<std::string>& arguments, const Log& log) {
  bool any_exists = false;
  for (const std::string& argument : arguments) {
    std::error_code error;
    any_exists = any_exists || argument == kStandardInput || fs::exists(argument, error) ||
                 fs::exists(argument.substr(0, argument.rfind('#')), error);
    if (!fs::is_directory(argument, error)) {
      folders_.push_back({{}, {argument}});
      continue;
    }
    const std::size_t before = folders_.size();
    data::PassedOver passed_over;
    for (data::FolderIndex& folder : data::index_folders(argument)) {
      std::erase_if(folder.names, [&](const std::string& name) {
        if (!data::is_image_name(name)) passed_over.add(folder.path / name);
        return !data::is_image_name(name);
      });
      if (!folder.names.empty()) folders_.push_back(std::move(folder));
    }
    passed_over.report(argument, "images", log);
    if (folders_.size() == before)
      throw InputError(argument + ": there are no images in this folder");
  }
  if (!any_exists) throw InputError(arguments.front() + ": no such file or folder");
}

bool InputPaths::may_wait() const {
  const auto is_listed = [&](std::size_t i) {
    return i < folders_.size() && folders_[i].names.front() == kStandardInput;
  };
  if (folder_ == folders_.size()) return false;
  const bool spent = name_ == folders_[folder_].names.size();
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return is_listed(folder_ + (spent ? 1 : 0)) && poll(&input, 1, 0) == 0;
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
