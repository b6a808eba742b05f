#include "app/review/book.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "data/image/codecs/encode.h"
#include "data/image/opencv.h"
#include "data/page/cut_line.h"
#include "data/page/formats/open_document.h"
#include "data/sources/segmented_lines.h"
#include "data/system/file.h"
#include "data/text/strings.h"

namespace crnn::app {
namespace {

data::Document opened(const data::Document& document) {
  if (document.pages > 0) return document;
  data::Document whole = data::open_document(document.path, {.encoding = document.encoding});
  if (!whole.error.empty()) throw InputError(whole.error);
  return whole;
}

}  // namespace

std::vector<KnownPage> pages_of_xml(const std::deque<data::Sample>& samples,
                                    const std::string& encoding) {
  std::vector<KnownPage> pages;
  std::set<std::string> scans;
  for (const data::Sample& sample : samples) {
    if (sample.region() == nullptr || !data::has_extension(sample.place().file, {".xml"}) ||
        !scans.insert(sample.image_file()).second)
      continue;
    // A large set must open at once, so the file is only named here.
    pages.push_back({{.path = sample.place().file,
                      .kind = data::Document::Kind::alto,
                      .scan = sample.image_file(),
                      .encoding = encoding}});
  }
  return pages;
}

Book::Book(std::vector<KnownPage> pages, const data::Corrections& corrections,
           std::filesystem::path file, Review& review,
           std::shared_ptr<const model::LineFinder> finder)
    : corrections_(corrections),
      file_(std::move(file)),
      review_(review),
      finder_(std::move(finder)) {
  if (pages.empty()) return;
  saved_ = data::read_corrections(file_, {}).segmentations;
  std::map<std::uint64_t, std::size_t> by_fingerprint;
  std::map<std::string, std::size_t> by_scan;
  for (KnownPage& page : pages) {
    if (page.fingerprint != 0) {
      by_fingerprint[page.fingerprint] = pages_.size();
    } else {
      by_scan[corrections.real_name(page.document.scan)] = pages_.size();
    }
    pages_.push_back({std::move(page)});
  }
  const auto place = [&](std::size_t line, const auto& index, const auto& key) {
    const auto found = index.find(key);
    if (found != index.end()) pages_[page_by_line_[line] = found->second].lines.push_back(line);
  };
  for (std::size_t i = 0, count = review.size(); i < count; ++i) {
    const data::Sample& sample = review.sample(i);
    if (by_fingerprint.empty()) {
      place(i, by_scan, corrections.real_name(sample.image_file()));
    } else {
      place(i, by_fingerprint,
            sample.region() != nullptr
                ? sample.store->page(sample)
                : data::origin_in(data::read_head(sample.image_file())).page);
    }
  }
}

std::string Book::name_of(std::size_t page) const {
  const Page& own = pages_.at(page);
  const std::string name = std::filesystem::path(own.document.scan).filename();
  return own.document.pages > 1 ? fmt::format("{}, page {}", name, own.index + 1) : name;
}

std::optional<std::size_t> Book::page_of(std::size_t line) const {
  const std::lock_guard lock(mutex_);
  const auto found = page_by_line_.find(line);
  return found == page_by_line_.end() ? std::nullopt : std::optional(found->second);
}

std::size_t Book::count_complete() const {
  const std::lock_guard lock(mutex_);
  std::map<std::uint64_t, bool> complete;
  for (const auto& [fingerprint, page] : saved_) complete[fingerprint] = page.is_complete;
  for (const Page& page : pages_) {
    if (page.editor) complete[page.editor->page().page] = page.editor->page().is_complete;
  }
  return std::ranges::count_if(complete, [](const auto& entry) { return entry.second; });
}

PageEditor& Book::editor_of(std::size_t number) {
  Page& page = pages_.at(number);
  if (page.editor) return *page.editor;
  data::Segmentation start{page.document.scan, static_cast<int>(page.index) + 1, page.fingerprint};
  std::map<std::string, std::size_t> numbers;
  std::size_t lines_when_cut = 0;
  // The lines of the page's XML file, or else those that were cut from it.
  if (page.fingerprint == 0) {
    const data::Page given = data::load_page(opened(page.document), 0, 1).page;
    std::tie(start.page, start.size) = std::pair(given.fingerprint, given.size);
    for (const data::Page::Line& line : given.lines) {
      if (line.shape.outline.size() >= 3) start.lines.push_back({line.id, line.shape, line.block});
    }
  }
  for (const std::size_t line : page.lines) {
    const data::Sample& sample = review_.sample(line);
    if (sample.region() != nullptr) {
      numbers.try_emplace(sample.key, line);
      continue;
    }
    const data::CutShape cut = data::cut_shape_of(sample);
    numbers.try_emplace(cut.line.id, line);
    start.lines.push_back(cut.line);
    std::tie(start.size, lines_when_cut) = std::pair(cut.page, cut.lines_on_page);
  }
  if (start.size.width == 0) start.size = scan_of(number)->pixels.size();
  page.can_be_pinned = !page.document.is_xml() && lines_when_cut == page.lines.size();
  std::vector<data::Box> boxes;
  boxes.reserve(start.lines.size());
  for (const data::Segmentation::Line& line : start.lines) boxes.push_back(start.box_of(line));
  start.was = data::fingerprint_of_boxes(boxes);

  const auto earlier = corrections_.segmentations().find(start.page);
  if (earlier != corrections_.segmentations().end() &&
      (page.fingerprint != 0 || earlier->second.was == start.was)) {
    const std::string scan = start.scan;
    start = earlier->second;
    start.scan = scan;
  }
  std::vector<PageEditor::Entry> entries;
  for (data::Segmentation::Line& line : std::exchange(start.lines, {})) {
    // A line whose image was removed from the folder is cut from the scan again.
    if (!numbers.contains(line.id))
      numbers[line.id] = review_.add(data::sample_of(start, line), {}, /*is_on_page=*/true);
    page_by_line_[numbers[line.id]] = number;
    entries.push_back({numbers[line.id], std::move(line)});
  }
  const auto own = saved_.find(start.page);
  return page.editor.emplace(
      std::move(start), std::move(entries),
      own == saved_.end() ? std::vector<data::Segmentation::Line>() : own->second.lines, review_,
      file_);
}

void Book::with_editor(std::size_t page, const std::function<void(PageEditor&)>& work) {
  const std::lock_guard lock(mutex_);
  PageEditor& editor = editor_of(page);
  work(editor);
  for (const PageEditor::Entry& entry : editor.entries()) page_by_line_[entry.number] = page;
}

void Book::pin_page_of(std::size_t line) {
  const std::optional<std::size_t> page = page_of(line);
  if (!page || pages_[*page].document.is_xml()) return;
  with_editor(*page, [&](PageEditor& editor) {
    if (pages_[*page].can_be_pinned) editor.pin();
  });
}

std::shared_ptr<const data::Scan> Book::scan_of(std::size_t page) {
  const std::lock_guard lock(scan_mutex_);
  if (!last_scan_.second || last_scan_.first != page)
    last_scan_ = {page, std::make_shared<data::Scan>(data::load_scan(
                            opened(pages_.at(page).document), pages_[page].index, 3))};
  return last_scan_.second;
}

std::string Book::picture(std::size_t page, data::Box part, int longest_side) {
  const std::shared_ptr<const data::Scan> scan = scan_of(page);
  const data::Image& pixels = scan->pixels;
  part = data::intersection_of(part, {0, 0, pixels.width, pixels.height});
  if (part.empty()) throw InputError("that part is not on the page");
  cv::Mat shown = data::as_mat(pixels)(cv::Rect(part.x, part.y, part.width, part.height));
  // Averaging by a whole number of pixels is several times faster than by a fraction.
  if (const int step = (std::max(part.width, part.height) + longest_side - 1) / longest_side;
      step > 1 && std::min(part.width, part.height) >= step) {
    const cv::Size size(part.width / step, part.height / step);
    cv::resize(shown(cv::Rect({}, size * step)), shown, size, 0, 0, cv::INTER_AREA);
  }
  return data::encode_jpeg(data::to_image(shown), 85);
}

std::vector<data::Page::Line> Book::find_lines(std::size_t page) {
  const std::shared_ptr<const data::Scan> scan = scan_of(page);
  std::unique_lock lock(mutex_);
  const std::shared_ptr<const model::LineFinder> finder = finder_;
  lock.unlock();
  const std::optional<data::Image> stretched =
      data::with_square_pixels(scan->pixels, scan->resolution);
  const data::Image& square = stretched ? *stretched : scan->pixels;
  std::vector<data::Page::Line> lines =
      finder->find(square, review_.reader()->spec().text.direction);
  for (data::Page::Line& line : lines)
    line.shape = data::rescaled(std::move(line.shape), square.size(), scan->pixels.size());
  return lines;
}

void Book::set_finder(std::shared_ptr<const model::LineFinder> finder) {
  const std::lock_guard lock(mutex_);
  finder_ = std::move(finder);
}

}  // namespace crnn::app
