#pragma once

#include <chrono>
#include <span>

#include "app/output/pages/page_writer.h"
#include "app/pages/documents.h"
#include "data/base/prefetcher.h"
#include "data/page/finder/layout_analysis.h"
#include "model/read/reader.h"

namespace crnn::app {

/// Reads the pages of documents in turn. Worker threads load them and cut their lines, a few pages
/// ahead, so memory does not grow with their number.
class PageStream {
 public:
  /// The documents and the reader must outlive it. Throws InputError if lines must be found and
  /// this build cannot.
  PageStream(std::vector<const data::Document*> documents, const model::Reader& reader,
             LineOrigin origin, int threads);

  /// Gives each page of the next document to `take`, and then nothing, or else why the document
  /// could not be read whole, which it has logged.
  std::string read_next(const std::function<void(const ReadPage&)>& take);

 private:
  struct CutPage {
    ReadPage page;
    std::vector<data::ScaledImage> scaled;
    std::vector<cv::Matx23d> to_page;
    std::vector<std::size_t> lines;  ///< Which of the page's lines those are.
  };

  bool finds_lines(const data::Document& document) const;
  CutPage cut(const data::Document& document, std::size_t index) const;
  ReadPage read(CutPage cut) const;
  void show_progress_when_due();

  std::vector<const data::Document*> documents_;
  const model::Reader& reader_;
  LineOrigin origin_;
  data::LayoutAnalysis analyse_ = nullptr;
  std::vector<std::pair<const data::Document*, std::size_t>> pages_;
  std::size_t next_document_ = 0;
  std::size_t pages_done_ = 0;
  std::size_t not_text_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double shown_at_ = 0;
  std::optional<data::Prefetcher<CutPage>> ahead_;
};

}  // namespace crnn::app
