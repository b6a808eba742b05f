#pragma once

#include <string>
#include <vector>

#include "app/api/crnn.h"
#include "model/read/reading.h"

namespace crnn::app::api {

/// A crnn_line, and the storage that its pointers refer to.
class Line {
 public:
  Line() = default;
  Line(const Line&) = delete;
  Line& operator=(const Line&) = delete;

  void set(const model::Reading& reading);
  void fail(std::string error);

  const crnn_line& view() const { return view_; }

 private:
  std::vector<std::string> texts_;
  std::vector<crnn_character> characters_;
  std::vector<crnn_alternative> alternatives_;
  crnn_line view_{nullptr, "", 0, -1, nullptr, 0, nullptr, 0};
};

}  // namespace crnn::app::api
