#include "model/page/page_stream.h"

#include <algorithm>

#include "data/page/formats/open_document.h"
#include "data/system/input_error.h"
#include "model/page/finder/find_lines.h"

namespace crnn::model {

PageStream::PageStream(std::vector<const data::Document*> documents, const Reader& reader,
                       PageOptions options)
    : documents_(std::move(documents)), reader_(reader), options_(std::move(options)) {
  for (const data::Document* document : documents_) {
    for (std::size_t i = 0; i < document->pages; ++i) pages_.emplace_back(document, i);
  }
  if (std::ranges::any_of(pages_, [&](const auto& page) { return finds_lines(*page.first); })) {
    require_line_finder();
  }
  const auto load_and_cut = [this](std::uint64_t i) {
    const auto [document, index] = pages_[i];
    const ModelSpec& spec = reader_.spec();
    return cut_page(data::load_page(*document, index, spec.preprocessing.channels),
                    finds_lines(*document), spec, options_.log);
  };
  // Each worker needs about a hundred megabytes.
  const int workers = std::min(options_.threads, 8);
  ahead_.emplace(
      load_and_cut,
      data::Prefetcher<CutPage>::Options{
          .workers = workers, .lookahead = std::size_t{1} + workers, .end = pages_.size()});
}

bool PageStream::finds_lines(const data::Document& document) const {
  if (document.kind == data::Document::Kind::line) return false;
  return !document.is_xml() || options_.lines == LineOrigin::found;
}

std::string PageStream::read_next(const std::function<void(const ReadPage&)>& take) {
  const data::Document& document = *documents_[next_document_++];
  std::string error = document.error;
  for (std::size_t i = 0; i < document.pages; ++i, ++pages_done_) {
    if (options_.progress) options_.progress(pages_done_, pages_.size());
    try {
      CutPage cut = ahead_->next();
      if (!error.empty()) continue;
      const ReadPage page = read_page(std::move(cut), reader_);
      not_text_ += page.not_text.size();
      take(page);
    } catch (const InputError& fault) {
      if (error.empty()) error = fault.what();
    }
  }
  if (!error.empty()) options_.log.error("{}", error);
  if (next_document_ == documents_.size() && not_text_ > 0) {
    options_.log.info(
        "{} patch(es) of ink were taken for no text; predict --picture draws them in grey",
        not_text_);
  }
  return error;
}

}  // namespace crnn::model
