#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/text/unicode.h"
#include "model/host.h"

namespace crnn::model {

struct EasyOcrOption {
  std::string value;               ///< For a list, its items concatenated.
  std::vector<std::string> items;  ///< A list's items, or the value's hyphen-separated parts.
  std::string place;               ///< `file:line`
};

/// The prefix of crnn's own keys in an `opt.txt` or a model YAML. They hold the settings that
/// EasyOCR has no key for, and their values are YAML.
inline constexpr std::string_view kNativePrefix = "crnn.";

/// The keys of an EasyOCR or DTRB config as written, with no meaning given to them yet.
using EasyOcrOptions = std::map<std::string, EasyOcrOption>;

/// Whether `text` is an EasyOCR or DTRB config.
bool is_easyocr_config(const std::string& text);

/// A YAML file gives one set of options. An `opt.txt` gives one for each run that appended to it,
/// and the last one applies.
std::vector<EasyOcrOptions> parse_easyocr_options(const std::string& text,
                                                  const std::string& source, const Host& host);

/// The charset that EasyOCR's trainer would build from these options. Empty if the trainer would
/// take it from the labels.
Text configured_charset(const EasyOcrOptions& options, const Host& host);

}  // namespace crnn::model
