#pragma once

#include <nlohmann/json_fwd.hpp>

#include "data/sources/rows/label_row.h"

namespace crnn::data {

/// Reads records such as `{"file_name": "a.png", "text": "A"}`, and MMOCR's
/// `{"img_path": "a.png", "instances": [{"text": "A"}]}`.
class JsonRows {
 public:
  /// `label_key` is the key that the user named, if any.
  explicit JsonRows(std::string label_key = {}) : named_(std::move(label_key)) {}

  /// Chooses among the keys that could hold the labels, by a file's first records.
  void choose_key(const std::vector<nlohmann::json>& records, const std::string& source,
                  const Log& log);

  /// Returns a malformed row if `record` has neither form.
  LabelRow row(const nlohmann::json& record, int line) const;

 private:
  std::string named_;
  std::string chosen_;
};

}  // namespace crnn::data
