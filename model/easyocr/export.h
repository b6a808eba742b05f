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

/// For files that will lie in `folder`. Throws InputError if `Reader` could not use `name`.
EasyOcrExport export_easyocr(const Model& model, const std::filesystem::path& folder,
                             const std::string& name);

/// Whether a file that starts so is the module or the YAML of such an export.
bool is_exported_text(std::string_view head);

}  // namespace crnn::model
