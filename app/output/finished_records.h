#pragma once

#include <functional>
#include <istream>
#include <optional>
#include <vector>

#include "app/output/records.h"
#include "data/page/document.h"

// How far an interrupted `predict` had come. Both functions throw InputError, naming `file`, if its
// records are not those of these inputs in this order.

namespace crnn::app {

struct Finished {
  std::size_t inputs = 0;
  std::size_t failures = 0;  ///< Inputs whose record is an error.
  std::uintmax_t bytes = 0;
};

/// Gives the next input. With `peek`, it gives that one again the next time.
using NextPath = std::function<std::optional<std::string>(bool peek)>;

/// For line images, which have one record each. It consumes the finished inputs from `next_path`.
Finished finished_lines(std::istream& records, RecordFormat format, const std::string& file,
                        const NextPath& next_path);

/// For pages in JSON Lines. The last document that has a record may be incomplete, so it does not
/// count as finished.
Finished finished_documents(std::istream& records, const std::string& file,
                            const std::vector<data::Document>& documents);

}  // namespace crnn::app
