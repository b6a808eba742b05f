#pragma once

#include "data/sources/listing.h"

namespace crnn::data {

/// A short name for messages, such as `missing image`.
std::string_view fault_name(Fault fault);

/// For each kind of fault: the count, the first few places with their causes, and the remedy.
std::string summarize_rejections(const std::deque<Rejection>& rejected, std::size_t examples = 5);

/// Warns with the summary, and lists every rejection at debug level, which the log file keeps.
void log_rejections(std::string_view what, const std::deque<Rejection>& rejected,
                    std::size_t usable, const Log& log);

}  // namespace crnn::data
