#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/page/document.h"
#include "data/sources/page_labels.h"
#include "data/system/prefetcher.h"
#include "model/page/read_page.h"

namespace crnn::model {

/// Whether lines come from ALTO and PAGE files where there are any, or are always found anew.
enum class LineOrigin { given, found };

struct PageOptions {
  LineOrigin lines = LineOrigin::given;
  TextOrigin text = TextOrigin::read;
  int threads = 1;
  Log log = {};
  data::OnProgress progress = {};                 ///< In pages.
  std::shared_ptr<const LineFinder> finder = {};  ///< Null for the built-in one.
  /// If set, the lines of a document for which it is false are only cut, and have no text.
  std::function<bool(const data::Document&)> needs_reading = {};
};

struct PageOfDocument {
  const data::Document* document = nullptr;
  std::size_t index = 0;  ///< From 0.
};

/// Every page of a document, in order.
std::vector<PageOfDocument> pages_of(const data::Document& document);

/// Reads pages in turn. Worker threads load them and cut their lines, a few pages ahead, so memory
/// does not grow with their number.
class PageStream {
 public:
  /// The documents, the labels and the reader must outlive it.
  PageStream(std::vector<PageOfDocument> pages, const data::PageLabels& labels,
             const Reader& reader, PageOptions options);

  /// Throws InputError if this page cannot be read. The next call gives the one after it.
  ReadPage next();

  /// Calls `take` with each page of `document`, whose pages must be the next ones. If it cannot be
  /// read whole, this logs the first error and returns false.
  bool read_document(const data::Document& document,
                     const std::function<void(const ReadPage&)>& take);

 private:
  bool finds_lines(const data::Document& document) const;
  CutPage load(const PageOfDocument& page) const;
  void report() const;

  std::vector<PageOfDocument> pages_;
  const data::PageLabels& labels_;
  const Reader& reader_;
  PageOptions options_;
  std::size_t done_ = 0;

  std::size_t read_anew_ = 0;  ///< Lines that have text in their XML file.
  std::optional<data::Prefetcher<CutPage>> ahead_;
};

}  // namespace crnn::model
