#pragma once

#include <span>

#include "data/sources/listing.h"

namespace crnn {

/// For each kind of fault: the count, the first few places with their causes, and the remedy.
std::string summarize_rejections(std::span<const Rejection> rejected);

/// Warns with the summary, and lists every rejection at debug level, which the log file keeps.
void log_rejections(std::string_view what, std::span<const Rejection> rejected, std::size_t usable);

}  // namespace crnn
