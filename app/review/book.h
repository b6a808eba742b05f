#pragma once

#include <map>
#include <mutex>

#include "app/pages/cut_pages.h"
#include "app/review/page_editor.h"
#include "data/image/codecs/decode.h"

namespace crnn::app {

/// The pages that a review's lines are on. It may have none. All functions are thread-safe.
class Book {
 public:
  /// `corrections` are all that were made before, and `file` is this review's own. The references
  /// must outlive the book.
  Book(std::vector<KnownPage> pages, const data::Corrections& corrections,
       std::filesystem::path file, Review& review, std::shared_ptr<const model::LineFinder> finder);

  std::size_t size() const { return pages_.size(); }
  std::string name_of(std::size_t page) const;
  std::optional<std::size_t> page_of(std::size_t line) const;
  std::size_t count_complete() const;

  /// Calls `work` with the page's editor, under the lock. Throws InputError if the page cannot be
  /// loaded.
  void with_editor(std::size_t page, const std::function<void(PageEditor&)>& work);
  /// To be called before a line's text is saved.
  void pin_page_of(std::size_t line);

  /// A part of the scan as a JPEG, with no side over `longest_side`.
  std::string picture(std::size_t page, data::Box part, int longest_side);
  std::vector<data::Page::Line> find_lines(std::size_t page);
  void set_finder(std::shared_ptr<const model::LineFinder> finder);

 private:
  struct Page : KnownPage {
    std::vector<std::size_t> lines = {};  ///< Those that it had at the start.
    std::optional<PageEditor> editor = {};
    bool can_be_pinned = false;
  };

  PageEditor& editor_of(std::size_t number);
  std::shared_ptr<const data::Scan> scan_of(std::size_t page);

  const data::Corrections& corrections_;
  const std::filesystem::path file_;
  Review& review_;
  mutable std::mutex mutex_;
  std::deque<Page> pages_;
  std::map<std::size_t, std::size_t> page_by_line_;
  std::map<std::uint64_t, data::Segmentation> saved_;  ///< In `file_`, at the start.
  std::shared_ptr<const model::LineFinder> finder_;

  std::mutex scan_mutex_;
  std::pair<std::size_t, std::shared_ptr<const data::Scan>> last_scan_;
};

/// The pages of the samples that ALTO or PAGE files give. A scan that two files describe is there
/// once.
std::vector<KnownPage> pages_of_xml(const std::deque<data::Sample>& samples,
                                    const std::string& encoding);

}  // namespace crnn::app
