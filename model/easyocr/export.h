#pragma once

#include <filesystem>
#include <string>

#include "model/model.h"

namespace crnn::model {

/// Writes the three files that `easyocr.Reader` needs, NAME.pth, NAME.yaml and NAME.py, into
/// `folder`, creating it. Returns Python code that uses them, with any caveats as comments.
///
/// Throws InputError, before writing anything, if `Reader` could not use `name`.
std::string export_easyocr(const Model& model, const std::filesystem::path& folder,
                           const std::string& name);

}  // namespace crnn::model
