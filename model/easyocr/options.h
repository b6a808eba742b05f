#pragma once

#include <map>
#include <string>
#include <vector>

#include "data/text/unicode.h"
#include "model/host.h"

namespace crnn::model {

struct EasyOcrOption {
  std::string value;               ///< For a list, its items end to end.
  std::vector<std::string> items;  ///< A list's items, or the value's hyphen-separated parts.
  std::string place;               ///< `file:line`
};

/// Starts a native key in an `opt.txt` or a model YAML of ours, for what EasyOCR's keys cannot say.
/// Its value is YAML.
inline constexpr std::string_view kNativePrefix = "crnn.";

/// The keys of an EasyOCR or DTRB config as written, with no meaning given to them yet.
using EasyOcrOptions = std::map<std::string, EasyOcrOption>;

/// Whether a config's text is in one of those dialects.
bool is_easyocr_config(const std::string& text);

/// One set of options for a YAML file; for an `opt.txt`, one for each run, of which the last
/// counts.
std::vector<EasyOcrOptions> parse_easyocr_options(const std::string& text,
                                                  const std::string& source, const Host& host);

/// The charset that the trainer would build. Empty if it would take it from the labels.
Text configured_charset(const EasyOcrOptions& options, const Host& host);

}  // namespace crnn::model
