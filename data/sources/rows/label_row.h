#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/system/log.h"

namespace crnn::data {

/// A row of any label file that names its images.
struct LabelRow {
  int line = 0;
  std::string image;  ///< Empty if the row is malformed.
  std::string label;
  std::string fault = {};  ///< What is wrong with a malformed row, if that is known.
};

/// Takes a file's rows one at a time, so that a long file is never held twice.
using RowSink = std::function<void(LabelRow)>;

/// Whether a cell names an image file, a line inside a page or a database, or a list of images.
bool names_an_image(std::string_view cell);

/// Which of a header's columns, or of a record's keys, has one of the usual names for an image.
std::optional<std::size_t> find_image_field(const std::vector<std::string>& fields);

/// Returns the positions of the fields that could hold the labels, the likeliest first. If the user
/// `named` a field, only that one is looked for.
std::vector<std::size_t> find_label_fields(const std::vector<std::string>& fields,
                                           const std::string& named = {});

/// A column that could hold the labels.
struct LabelField {
  static constexpr int kRowsToSample = 200;

  std::string name;
  std::vector<std::string> values = {};  ///< Its values in the first rows.
};

/// Returns the position of the likeliest field whose values do not look like counts or class names.
/// If there were several, it logs a warning that names `source` and the config key that overrides
/// the choice.
std::size_t choose_label_field(std::span<const LabelField> fields, const std::string& source,
                               const Log& log);

}  // namespace crnn::data
