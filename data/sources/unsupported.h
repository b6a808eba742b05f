#pragma once

#include <filesystem>
#include <optional>

#include "data/system/input_error.h"

namespace crnn::data {

/// If the file is of a kind that people keep labels in, but that is not read: an error that names
/// the kind and says how to convert it.
std::optional<InputError> refusal_of_format(const std::filesystem::path& file);

}  // namespace crnn::data
