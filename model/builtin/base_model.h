#pragma once

#include <string_view>

namespace crnn::model {

/// The name that users give for the built-in model. docs/reference/base.md is its model card.
inline constexpr std::string_view kBaseModelName = "base";

/// The built-in model's file. It is linked to the program, so it is never searched for.
std::string_view base_model_bytes();

/// The same for the line finder, which has the same name. docs/reference/finder.md is its card.
std::string_view built_in_finder_bytes();

}  // namespace crnn::model
