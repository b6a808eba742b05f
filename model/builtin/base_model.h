#pragma once

#include <string_view>

namespace crnn::model {

/// What users call the built-in model. docs/base.md is its card.
inline constexpr std::string_view kBaseModelName = "base";

/// Its file. It is compiled in, so that no installation can lose it.
std::string_view base_model_bytes();

}  // namespace crnn::model
