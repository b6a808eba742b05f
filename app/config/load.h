#pragma once

#include <span>

#include "app/config/config.h"
#include "model/host.h"

namespace crnn::app {

/// A command's `[CONFIG] [KEY=VALUE ...]`.
struct ConfigArguments {
  std::string file;  ///< Empty if there is none.
  std::vector<std::pair<std::string, std::string>> overrides;
};

ConfigArguments split_config_arguments(std::span<const std::string> arguments);

/// Starts from the defaults, applies the native or EasyOCR config file, and then the overrides.
/// Throws InputError.
Config load_config(const ConfigArguments& arguments, const model::Host& host);

}  // namespace crnn::app
