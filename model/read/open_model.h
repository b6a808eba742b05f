#pragma once

#include <optional>
#include <string>

#include "model/host.h"
#include "model/model.h"

namespace crnn::model {

/// A model, with what the user says of a `.pth`, which holds neither charset nor height.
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
  /// If not, the model's charset is empty, whatever its number of classes.
  bool charset_known = true;
};

/// Opens a model of ours or of EasyOCR's, by its content. Throws InputError.
OpenedModel open_model(const ModelRequest& request, const Host& host = {});

/// The same, for a use that needs the charset.
Model open_readable_model(const ModelRequest& request, const Host& host = {});

}  // namespace crnn::model
