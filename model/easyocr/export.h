#pragma once

#include <filesystem>
#include <string>

#include "model/model.h"

namespace crnn::model {

/// The three files that `easyocr.Reader` needs.
struct EasyOcrExport {
  std::string checkpoint;  ///< NAME.pth
  std::string network;     ///< NAME.py
  std::string yaml;        ///< NAME.yaml
  std::string usage;       ///< Python code that uses them, with any caveats as comments.
};

/// Builds the files' contents. `folder` is where they will be written. Throws InputError if
/// `easyocr.Reader` could not use `name`.
EasyOcrExport export_easyocr(const Model& model, const std::filesystem::path& folder,
                             const std::string& name);

/// Whether `head` is the start of a `.py` or `.yaml` file that `export_easyocr` made.
bool is_exported_text(std::string_view head);

}  // namespace crnn::model
