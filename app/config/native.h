#pragma once

#include <string>

#include "app/config/config.h"

namespace crnn::app {

/// Sets the keys that a native YAML text holds. Throws InputError with `source` and the line
/// number. A charset file that the text names is decoded with `encoding`, or if that is unset, with
/// the text's own `data.encoding`.
void apply_yaml(Config& config, const std::string& yaml, const std::string& source,
                const std::optional<std::string>& encoding = {}, const Log& log = {});

/// Sets one dotted key. The value is taken literally, unless the key takes a list or a map and the
/// value is written as one. Errors name `place`.
void apply_setting(Config& config, const std::string& key, const std::string& value,
                   const std::string& place);

/// Every dotted key, and every section.
std::vector<std::string> config_keys();

/// Every key, in a form that `apply_yaml` reads back.
std::string to_yaml(const Config& config);

/// A dotted key, and its two values as one line of YAML each.
struct ConfigChange {
  std::string key;
  std::string before;
  std::string after;
};

std::vector<ConfigChange> find_changes(const Config& before, const Config& after);

}  // namespace crnn::app
