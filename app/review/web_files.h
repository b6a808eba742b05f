#pragma once

#include <span>
#include <string_view>

namespace crnn::app {

struct WebFile {
  std::string_view name;
  std::string_view content;
};

/// The files of web/, which are built into the program.
std::span<const WebFile> web_files();

}  // namespace crnn::app
