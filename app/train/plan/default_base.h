#pragma once

#include <optional>
#include <string>

#include "app/config/config.h"

namespace crnn::app {

/// Replaces `auto` and `none` in init.from. `saved` is the config of a run that is resumed, which
/// keeps the start that it had.
Config with_base_settled(Config config, const std::optional<std::string>& saved = {});

bool starts_from_built_in_base(const Config& config);

}  // namespace crnn::app
