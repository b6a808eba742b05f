#include "model/page/page_stream.h"

#include <algorithm>

#include "data/page/formats/open_document.h"
#include "data/system/input_error.h"
#include "model/builtin/base_model.h"

namespace crnn::model {

std::vector<PageOfDocument> pages_of(const data::Document& document) {
  std::vector<PageOfDocument> pages;
  pages.reserve(document.pages);
  for (std::size_t i = 0; i < document.pages; ++i) pages.push_back({&document, i});
  return pages;
}

PageStream::PageStream(std::vector<PageOfDocument> pages, const data::PageLabels& labels,
                       const Reader& reader, PageOptions options)
    : pages_(std::move(pages)), labels_(labels), reader_(reader), options_(std::move(options)) {
  if (!options_.finder && std::ranges::any_of(pages_, [&](const PageOfDocument& page) {
        return finds_lines(*page.document);
      })) {
    options_.finder = std::make_shared<LineFinder>(open_finder_weights(std::string(kBaseModelName)),
                                                   FinderOptions());
  }
  // Each worker needs about a hundred megabytes.
  const int workers = std::min(options_.threads, 8);
  ahead_.emplace(
      [this](std::uint64_t i) { return load(pages_[i]); },
      data::Prefetcher<CutPage>::Options{
          .workers = workers, .lookahead = std::size_t{1} + workers, .end = pages_.size()});
}

bool PageStream::finds_lines(const data::Document& document) const {
  if (document.kind == data::Document::Kind::line) return false;
  return !document.is_xml() || options_.lines == LineOrigin::found;
}

CutPage PageStream::load(const PageOfDocument& page) const {
  const data::Document& document = *page.document;
  const ModelSpec& spec = reader_.spec();

  data::ScannedPage scanned = data::load_page(document, page.index, spec.preprocessing.channels);
  if (document.kind == data::Document::Kind::line && data::looks_like_page(scanned.page.size)) {
    options_.log.warn("{} is read as one line\n  if it is a page, add --pages", document.path);
  }
  const bool is_resegmented =
      document.kind != data::Document::Kind::line && labels_.resegment(scanned.page);
  const bool find =
      finds_lines(document) && (!is_resegmented || options_.lines == LineOrigin::found);
  if (!find && document.is_xml() && scanned.page.lines.empty()) {
    options_.log.warn(
        "{} marks no lines, so its page gives no text\n  if the page is not blank, give its image",
        document.path);
  }
  std::vector<data::Page::Line> given_lines;
  if (find && document.is_xml()) {
    labels_.apply(document, scanned.page, {});
    given_lines = scanned.page.lines;
  }
  CutPage cut =
      cut_page(std::move(scanned), find ? options_.finder.get() : nullptr, spec, options_.log);
  cut.page.lines_were_found |= is_resegmented && !document.is_xml();
  const bool needs_labels = !document.is_xml() || !find || options_.text != TextOrigin::read;
  if (needs_labels) labels_.apply(document, cut.page, cut.cut_lines);
  cut.given_lines = find ? std::move(given_lines) : cut.page.lines;
  return cut;
}

ReadPage PageStream::next() {
  if (options_.progress) options_.progress(done_, pages_.size());
  const data::Document& document = *pages_[done_++].document;
  if (options_.needs_reading && !options_.needs_reading(document)) return unread(ahead_->next());
  ReadPage read = read_page(ahead_->next(), reader_, options_.text);
  read_anew_ += std::ranges::count_if(read.page.lines, [](const data::Page::Line& line) {
    return !line.is_typed && !line.label.empty();
  });
  if (done_ == pages_.size()) report();
  return read;
}

void PageStream::report() const {
  if (read_anew_ > 0 && options_.text == TextOrigin::corrected) {
    options_.log.info(
        "{} line(s) have text in their XML file, and were read anew; --text given keeps it",
        read_anew_);
  }
}

bool PageStream::read_document(const data::Document& document,
                               const std::function<void(const ReadPage&)>& take) {
  std::string error = document.error;
  for (std::size_t i = 0; i < document.pages; ++i) {
    try {
      const ReadPage page = next();
      if (error.empty()) take(page);
    } catch (const InputError& fault) {
      if (error.empty()) error = fault.what();
    }
  }
  if (!error.empty()) options_.log.error("{}", error);
  return error.empty();
}

}  // namespace crnn::model
