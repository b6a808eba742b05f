#include "app/pages/page_stream.h"

#include <algorithm>

#include <fmt/format.h>
#include <spdlog/spdlog.h>
#include <unicode/uchar.h>

#include "app/pages/modules.h"
#include "app/pages/words.h"
#include "app/runtime/progress_bar.h"
#include "data/base/input_error.h"
#include "data/image/opencv.h"
#include "data/page/finder/find_lines.h"
#include "data/text/bidi.h"

namespace crnn::app {
namespace {

/// What was found may be a blot, part of a picture or the edge of the next page. Those give no
/// letters or digits, or unsure ones.
bool shows_text(const model::Reading& reading, const data::Page::Line& line) {
  double sure = 0;
  double all = 0;
  for (const auto& [character, confidence, x] : reading.characters) {
    if (u_isalnum(static_cast<UChar32>(character)) == 0) continue;
    sure += confidence;
    ++all;
  }
  return all > 0 && sure / all >= (line.is_recovered || all < 3 ? 0.65 : 0.4);
}

}  // namespace

PageStream::PageStream(std::vector<const data::Document*> documents, const model::Reader& reader,
                       LineOrigin origin, int threads)
    : documents_(std::move(documents)), reader_(reader), origin_(origin) {
  for (const data::Document* document : documents_) {
    for (std::size_t i = 0; i < document->pages; ++i) pages_.emplace_back(document, i);
    if (analyse_ == nullptr && document->pages > 0 && finds_lines(*document)) {
      analyse_ = layout_analysis();
    }
  }
  // A page in the making takes about a hundred megabytes.
  const int workers = std::min(threads, 8);
  ahead_.emplace(
      [this](std::uint64_t i) { return cut(*pages_[i].first, pages_[i].second); },
      data::Prefetcher<CutPage>::Options{
          .workers = workers, .lookahead = std::size_t{1} + workers, .end = pages_.size()});
}

bool PageStream::finds_lines(const data::Document& document) const {
  if (document.kind == data::Document::Kind::line) return false;
  return !document.is_xml() || origin_ == LineOrigin::found;
}

PageStream::CutPage PageStream::cut(const data::Document& document, std::size_t index) const {
  const model::ModelSpec& spec = reader_.spec();
  CutPage cut;
  ReadPage& read = cut.page;
  static_cast<data::ScannedPage&>(read) =
      data::load_page(document, index, spec.preprocessing.channels);
  read.number = static_cast<int>(index) + 1;
  read.lines_were_found = finds_lines(document);
  read.right_to_left = spec.text.direction == data::Direction::rtl;
  const std::string place =
      document.pages > 1 ? fmt::format("{}: page {}", document.path, read.number) : document.path;
  std::vector<data::Page::Line>& lines = read.page.lines;
  try {
    if (read.lines_were_found) lines = data::find_lines(read.pixels, spec.text.direction, analyse_);
  } catch (const InputError& error) {
    throw InputError(place + ": " + error.what());
  }
  read.crops.resize(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) {
    cv::Matx23d to_page;
    const cv::Mat crop = data::cut_line(data::as_mat(read.pixels), lines[i].shape, &to_page);
    if (crop.empty()) {
      if (read.lines_were_found) continue;
      spdlog::warn("{}: line {} has no outline on the page, so it is not read", place,
                   lines[i].id.empty() ? std::to_string(i + 1) : lines[i].id);
      continue;
    }
    read.crops[i] = data::to_image(crop);
    cut.scaled.push_back(data::scale_image(read.crops[i], spec.preprocessing, place));
    cut.to_page.push_back(to_page);
    cut.lines.push_back(i);
  }
  return cut;
}

ReadPage PageStream::read(CutPage cut) const {
  ReadPage& read = cut.page;
  const std::vector<model::Reading> readings = reader_.read(cut.scaled);
  std::vector<data::Page::Line>& lines = read.page.lines;
  for (data::Page::Line& line : lines) line.text.clear();
  for (std::size_t i = 0; i < readings.size(); ++i) {
    const model::Reading& reading = readings[i];
    data::Page::Line& line = lines[cut.lines[i]];
    if (read.lines_were_found && !shows_text(reading, line)) continue;
    line.text = data::to_utf8(data::trim(reading.text));
    line.confidence = reading.confidence;
    line.calibrated_confidence = reading.calibrated_confidence;
    line.words = place_words(reading, read.crops[cut.lines[i]], cut.to_page[i], read.page.size,
                             data::runs_right_to_left(reading.text, reader_.spec().text.direction));
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (read.lines_were_found && lines[i].text.empty()) {
      read.not_text.push_back(lines[i].shape);
      continue;
    }
    if (lines[i].id.empty()) lines[i].id = fmt::format("p{}_l{}", read.number, kept + 1);
    std::swap(lines[kept], lines[i]);
    std::swap(read.crops[kept++], read.crops[i]);
  }
  lines.resize(kept);
  read.crops.resize(kept);
  return std::move(read);
}

std::string PageStream::read_next(const std::function<void(const ReadPage&)>& take) {
  const data::Document& document = *documents_[next_document_++];
  std::string error = document.error;
  for (std::size_t i = 0; i < document.pages; ++i, ++pages_done_) {
    show_progress_when_due();
    try {
      CutPage cut = ahead_->next();
      if (!error.empty()) continue;
      const ReadPage page = read(std::move(cut));
      not_text_ += page.not_text.size();
      take(page);
    } catch (const InputError& fault) {
      if (error.empty()) error = fault.what();
    }
  }
  if (!error.empty()) spdlog::error("{}", error);
  if (next_document_ == documents_.size() && not_text_ > 0) {
    spdlog::info("{} patch(es) of ink were taken for no text; predict --picture draws them in grey",
                 not_text_);
  }
  return error;
}

void PageStream::show_progress_when_due() {
  const double seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (pages_done_ == 0 || seconds - shown_at_ < progress_interval()) return;
  shown_at_ = seconds;
  const double share = static_cast<double>(pages_done_) / static_cast<double>(pages_.size());
  show_progress(share, fmt::format("{} of {} pages, {} left", pages_done_, pages_.size(),
                                   clock_time(seconds * (1 - share) / share)));
}

}  // namespace crnn::app
