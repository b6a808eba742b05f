#pragma once

#include <optional>
#include <string>

#include "model/host.h"
#include "model/model.h"

namespace crnn::model {

/// Which model to open. `charset` and `height` are only for a `.pth`, which stores neither.
struct ModelRequest {
  std::string name;  ///< A file, `base`, or a built-in EasyOCR model's name.
  /// A built-in's name, or a file: the characters, an opt.txt or a model YAML.
  std::string charset = {};
  std::optional<int> height = {};
  std::optional<std::string_view> bytes = {};  ///< If given, `name` only serves in messages.
};

struct OpenedModel {
  Model model;
  bool imported = false;  ///< From a `.pth`.
  /// If false, the model's charset is empty, whatever its number of classes.
  bool charset_known = true;
};

/// Throws InputError if `name` is a folder, such as a run's.
void refuse_folder_as_model(const std::string& name);

/// Opens a crnn or EasyOCR model. The format is detected from the file's content. Throws
/// InputError.
OpenedModel open_model(const ModelRequest& request, const Host& host = {});

/// Like `open_model`, but also throws InputError if the charset is unknown.
Model open_readable_model(const ModelRequest& request, const Host& host = {});

}  // namespace crnn::model
