#pragma once

#include <deque>
#include <string>
#include <vector>

#include "app/api/crnn.h"
#include "data/page/page.h"

namespace crnn::app::api {

/// A page's crnn_page_lines, and the storage that their pointers refer to.
class PageResult {
 public:
  explicit PageResult(const data::Page& page);
  PageResult(const PageResult&) = delete;
  PageResult& operator=(const PageResult&) = delete;

  const crnn_page_info& info() const { return info_; }
  const std::vector<crnn_page_line>& lines() const { return lines_; }

 private:
  std::deque<std::string> texts_;
  std::deque<std::vector<crnn_point>> points_;
  std::deque<std::vector<crnn_word>> words_;
  std::vector<crnn_page_line> lines_;
  crnn_page_info info_{};
};

}  // namespace crnn::app::api
