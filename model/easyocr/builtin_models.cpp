#include "model/easyocr/builtin_models.h"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <md5.h>
#include <pwd.h>
#include <unistd.h>

namespace crnn::model {
namespace {

constexpr auto kModels = std::to_array<BuiltinModel>({
#include "model/easyocr/builtin_table.inc"
});

const BuiltinModel* find_by(std::string_view BuiltinModel::* field, std::string_view value) {
  const auto found = std::ranges::find(kModels, value, field);
  return found == kModels.end() ? nullptr : &*found;
}

/// As Python's `os.path.expanduser("~")`.
std::filesystem::path home_folder() {
  if (const char* home = std::getenv("HOME")) return *home == '\0' ? "/" : home;
  const passwd* user = getpwuid(getuid());
  return user == nullptr ? "~" : user->pw_dir;
}

}  // namespace

std::span<const BuiltinModel> builtin_models() {
  return kModels;
}

const BuiltinModel* builtin_by_name(std::string_view name) {
  return find_by(&BuiltinModel::name, name);
}

const BuiltinModel* builtin_by_content(std::string_view file_bytes) {
  return find_by(&BuiltinModel::md5, md5_of(file_bytes));
}

std::string md5_of(std::string_view bytes) {
  std::array<char, MD5_DIGEST_STRING_LENGTH> hexadecimal{};
  return MD5Data(reinterpret_cast<const std::uint8_t*>(bytes.data()), bytes.size(),
                 hexadecimal.data());
}

std::filesystem::path easyocr_model_folder() {
  for (const char* variable : {"EASYOCR_MODULE_PATH", "MODULE_PATH"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / "model";
  }
  return home_folder() / ".EasyOCR" / "model";
}

}  // namespace crnn::model
