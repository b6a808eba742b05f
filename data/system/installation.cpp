#include "data/system/installation.h"

#include <cstdlib>

#include <dlfcn.h>
#include <link.h>

namespace crnn::data {

std::filesystem::path installation_folder() {
  Dl_info info{};
  link_map* own = nullptr;
  dladdr1(reinterpret_cast<void*>(&installation_folder), &info, reinterpret_cast<void**>(&own),
          RTLD_DL_LINKMAP);
  const bool is_program = own == nullptr || *own->l_name == '\0';
  std::error_code error;
  const std::filesystem::path file = is_program
                                         ? std::filesystem::read_symlink("/proc/self/exe", error)
                                         : std::filesystem::canonical(own->l_name, error);
  return file.parent_path().parent_path();
}

void use_installed_fonts() {
  const std::filesystem::path settings = installation_folder() / "share/crnn/fonts.conf";
  if (std::error_code error; std::filesystem::exists(settings, error)) {
    setenv("FONTCONFIG_FILE", settings.c_str(), /*replace=*/0);
  }
}

}  // namespace crnn::data
