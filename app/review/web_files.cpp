#include "app/review/web_files.h"

#include <array>

namespace crnn::app {

std::span<const WebFile> web_files() {
  static constexpr std::array kFiles = {
#include <web_files.inc>
  };
  return kFiles;
}

}  // namespace crnn::app
