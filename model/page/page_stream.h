#pragma once

#include <functional>
#include <optional>

#include "data/page/document.h"
#include "data/system/prefetcher.h"
#include "model/page/read_page.h"

namespace crnn::model {

/// Whether lines come from ALTO and PAGE files where there are any, or are always found anew.
enum class LineOrigin { given, found };

struct PageOptions {
  LineOrigin lines = LineOrigin::given;
  int threads = 1;
  Log log = {};
  data::OnProgress progress = {};  ///< In pages.
};

/// Reads the pages of documents in turn. Worker threads load them and cut their lines, a few pages
/// ahead, so memory does not grow with their number.
class PageStream {
 public:
  /// The documents and the reader must outlive it. Throws InputError if lines must be found and
  /// this build cannot find them.
  PageStream(std::vector<const data::Document*> documents, const Reader& reader,
             PageOptions options);

  /// Calls `take` with each page of the next document. If the document cannot be read whole, this
  /// logs the error and returns it. Otherwise it returns an empty string.
  std::string read_next(const std::function<void(const ReadPage&)>& take);

 private:
  bool finds_lines(const data::Document& document) const;

  std::vector<const data::Document*> documents_;
  const Reader& reader_;
  PageOptions options_;
  std::vector<std::pair<const data::Document*, std::size_t>> pages_;
  std::size_t next_document_ = 0;
  std::size_t pages_done_ = 0;
  std::size_t not_text_ = 0;
  std::optional<data::Prefetcher<CutPage>> ahead_;
};

}  // namespace crnn::model
