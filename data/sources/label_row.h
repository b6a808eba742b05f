#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace crnn::data {

/// A row of any label file that names its images.
struct LabelRow {
  int line = 0;
  std::string image;  ///< Empty if the row is malformed.
  std::string label;
};

/// Takes a file's rows one at a time, so that a long file is never held twice.
using RowSink = std::function<void(LabelRow)>;

/// Which of a header's columns, or of a record's keys, has one of the usual names.
std::optional<std::size_t> find_image_field(const std::vector<std::string>& fields);
std::optional<std::size_t> find_label_field(const std::vector<std::string>& fields);

}  // namespace crnn::data
