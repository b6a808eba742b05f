#include "model/builtin/builtin_models.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <stdexcept>

#include <openssl/evp.h>
#include <pwd.h>
#include <unistd.h>

namespace crnn {
namespace {

constexpr auto kModels = std::to_array<BuiltinModel>({
#include "model/builtin/builtin_table.inc"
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
  std::array<unsigned char, 16> digest{};
  // The digest only identifies a file, so it may come from outside a system's FIPS provider.
  if (EVP_Q_digest(nullptr, "MD5", "-fips", bytes.data(), bytes.size(), digest.data(), nullptr) !=
      1) {
    throw std::runtime_error("OpenSSL offers no MD5, which identifies EasyOCR's models");
  }
  constexpr std::string_view kDigits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : digest) hex += {kDigits[byte >> 4], kDigits[byte & 0xf]};
  return hex;
}

std::filesystem::path easyocr_model_folder() {
  for (const char* variable : {"EASYOCR_MODULE_PATH", "MODULE_PATH"}) {
    const char* value = std::getenv(variable);
    if (value != nullptr && *value != '\0') return std::filesystem::path(value) / "model";
  }
  return home_folder() / ".EasyOCR" / "model";
}

}  // namespace crnn
