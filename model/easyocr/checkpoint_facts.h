#pragma once

#include <filesystem>

#include "data/image/line/preprocessing.h"
#include "data/text/text_settings.h"
#include "model/host.h"

namespace crnn::model {

inline constexpr int kEasyOcrHeight = 64;

/// The settings that a model needs and a `.pth` file does not store.
struct CheckpointFacts {
  Text characters = {};  ///< Empty if unknown.
  bool height_known = false;
  data::Preprocessing preprocessing = data::reader_preprocessing(kEasyOcrHeight, 1);
  data::TextSettings text = {};
  std::string origin = {};  ///< Where this was found, for the log.
};

/// Looks for the settings in this order: the file or built-in model that the user `named`; the
/// checksums of the built-in models; a model YAML of the same name; an `opt.txt` in the same
/// folder. A charset that does not fit `classes` is an InputError if the user named it, and is
/// otherwise skipped with a message.
CheckpointFacts find_checkpoint_facts(const std::filesystem::path& checkpoint,
                                      std::string_view bytes, const std::string& named, int classes,
                                      const Host& host);

}  // namespace crnn::model
