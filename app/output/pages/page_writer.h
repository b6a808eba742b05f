#pragma once

#include <filesystem>
#include <memory>
#include <ostream>

#include "data/page/document.h"

namespace crnn::app {

/// A page with its text.
struct ReadPage : data::ScannedPage {
  int number = 1;
  bool lines_were_found = false;
  bool right_to_left = false;
  std::vector<data::Image> crops;         ///< Of its lines. Empty for one that is off the page.
  std::vector<data::LineShape> not_text;  ///< Found, and left out for what they read as.
};

/// Writes the pages of one document in one format.
class PageWriter {
 public:
  virtual ~PageWriter() = default;
  virtual void add(const ReadPage& page) = 0;
  virtual void finish() {}
};

struct WriterTarget {
  const data::Document& document;
  std::ostream& out;
  std::string scan;  ///< As the output should name it: from its own folder.
};

/// Each throws InputError if the document cannot be written so.
using OpenWriter = std::unique_ptr<PageWriter> (*)(const WriterTarget& target);

std::unique_ptr<PageWriter> open_text_writer(const WriterTarget& target);
std::unique_ptr<PageWriter> open_tsv_writer(const WriterTarget& target);
std::unique_ptr<PageWriter> open_csv_writer(const WriterTarget& target);
std::unique_ptr<PageWriter> open_jsonl_writer(const WriterTarget& target);
std::unique_ptr<PageWriter> open_alto_writer(const WriterTarget& target);
/// For one page.
std::unique_ptr<PageWriter> open_page_xml_writer(const WriterTarget& target);
std::unique_ptr<PageWriter> open_hocr_writer(const WriterTarget& target);
/// Writes the document's own ALTO or PAGE file with other text.
std::unique_ptr<PageWriter> open_xml_rewriter(const WriterTarget& target);

/// The same, where only the `changed` lines of `page` get their text anew, with its `text_index`
/// and no words. Throws InputError.
void write_with_new_texts(const data::Document& document, const data::Page& page,
                          const std::vector<bool>& changed, std::ostream& out);

template <typename Writer>
std::unique_ptr<PageWriter> open_writer(const WriterTarget& target) {
  return std::make_unique<Writer>(target);
}

}  // namespace crnn::app
