#pragma once

#include <string>

#include "app/config/config.h"

namespace crnn::app {

/// Sets the keys that a native YAML text holds. Throws InputError with `source` and the line.
void apply_yaml(Config& config, const std::string& yaml, const std::string& source);

/// Sets one dotted key. The value is taken literally, unless the key takes a list or a map and the
/// value is written as one. Errors name `place`.
void apply_setting(Config& config, const std::string& key, const std::string& value,
                   const std::string& place);

/// Every dotted key, and every section.
std::vector<std::string> config_keys();

/// Every key, in a form that `apply_yaml` reads back.
std::string to_yaml(const Config& config);

/// `train.steps: 100 -> 200`, for each key that differs.
std::vector<std::string> describe_changes(const Config& before, const Config& after);

}  // namespace crnn::app
