#pragma once

#include <string>
#include <string_view>

#include "model/io/metadata.h"

namespace crnn::model {

inline constexpr const char* kFinderKind = "line_finder";

/// Whether the file is a line finder, judging by its start.
bool holds_finder(const std::string& file);

/// A line finder's file. In int8 it is a quarter of the size.
std::string encode_finder(const Weights& weights, bool int8);

/// Throws InputError, naming `source`, unless the file is a whole line finder.
Weights parse_finder(std::string_view bytes, const std::string& source);

}  // namespace crnn::model
