#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

namespace crnn::model {

/// A recognition model that EasyOCR publishes. Its `.pth` file does not hold its characters.
struct BuiltinModel {
  std::string_view name;        ///< Such as `cyrillic_g2`.
  std::string_view filename;    ///< In EasyOCR's model folder. Not always `name` + `.pth`.
  std::string_view md5;         ///< The checksum of that file.
  std::string_view url;         ///< The address of a zip archive that holds the file.
  std::string_view characters;  ///< UTF-8, in class order and verbatim, duplicates included.
};

std::span<const BuiltinModel> builtin_models();

/// Null if there is none.
const BuiltinModel* builtin_by_name(std::string_view name);
/// Null unless `file_bytes` are exactly a published model's.
const BuiltinModel* builtin_by_content(std::string_view file_bytes);

/// In lower-case hexadecimal.
std::string md5_of(std::string_view bytes);

/// Where `easyocr.Reader` keeps its models by default. It need not exist.
std::filesystem::path easyocr_model_folder();

}  // namespace crnn::model
