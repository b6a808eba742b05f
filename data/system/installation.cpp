#include "data/system/installation.h"

#include <cstdlib>

namespace crnn::data {

std::filesystem::path installation_folder() {
  std::error_code error;
  return std::filesystem::read_symlink("/proc/self/exe", error).parent_path().parent_path();
}

void use_installed_fonts() {
  const std::filesystem::path settings = installation_folder() / "share/crnn/fonts.conf";
  if (std::error_code error; std::filesystem::exists(settings, error)) {
    setenv("FONTCONFIG_FILE", settings.c_str(), /*replace=*/0);
  }
}

}  // namespace crnn::data
