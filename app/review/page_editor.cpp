#include "app/review/page_editor.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "app/review/corrections_log.h"
#include "app/review/line_edits.h"
#include "data/sources/segmented_lines.h"
#include "data/system/input_error.h"
#include "model/read/align_text.h"

namespace crnn::app {
namespace {

using data::LineBand;
using data::Point;

/// Those of `entries` that `others` lacks.
std::vector<std::size_t> numbers_only_in(std::span<const PageEditor::Entry> entries,
                                         std::span<const PageEditor::Entry> others) {
  std::set<std::size_t> numbers;
  for (const PageEditor::Entry& entry : entries) numbers.insert(entry.number);
  for (const PageEditor::Entry& entry : others) numbers.erase(entry.number);
  return {numbers.begin(), numbers.end()};
}

Text with_space(TextView first, TextView second) {
  return Text(data::trim(Text(first) + U' ' + Text(second)));
}

}  // namespace

PageEditor::PageEditor(data::Segmentation page, std::vector<Entry> entries,
                       std::vector<data::Segmentation::Line> saved, Review& review,
                       std::filesystem::path corrections)
    : page_(std::move(page)),
      entries_(std::move(entries)),
      saved_(std::move(saved)),
      review_(review),
      corrections_(std::move(corrections)) {}

std::size_t PageEditor::position_of(std::size_t number) const {
  const auto found = std::ranges::find(entries_, number, &Entry::number);
  if (found == entries_.end()) throw InputError("that line is not on this page");
  return found - entries_.begin();
}

LineBand PageEditor::band_at(std::size_t position) const {
  if (std::optional<LineBand> band = data::band_of(entries_[position].line.shape))
    return *std::move(band);
  throw InputError("this line's outline encloses nothing; delete it, and draw it again");
}

std::vector<LineBand> PageEditor::bands_of(std::span<const Entry> entries) const {
  // A line that encloses nothing still needs a place in the list.
  const LineBand nowhere{{{-1, 2.0 * page_.size.height}, {0, 2.0 * page_.size.height}}, 1, 1};
  std::vector<LineBand> bands;
  bands.reserve(entries.size());
  for (const Entry& entry : entries)
    bands.push_back(data::band_of(entry.line.shape).value_or(nowhere));
  return bands;
}

bool PageEditor::runs_right_to_left(TextView text) const {
  // The labels may be in a script that the model has yet to learn.
  const data::Direction usual = review_.reader()->spec().text.direction;
  if (std::ranges::any_of(text, data::is_letter))
    return data::runs_right_to_left(text, model::direction_of(text, usual));
  constexpr std::size_t kEnough = 2000;
  Text labels;
  review_.for_each_line([&](std::size_t /*number*/, const Review::Line& line) {
    if (labels.size() < kEnough && !line.label().empty()) labels.append(line.label()) += U' ';
  });
  return model::direction_of(labels, usual) == data::Direction::rtl;
}

PageEditor::Entry PageEditor::new_entry(data::LineShape shape, int block, const Text& label,
                                        const Text& typed, char origin) {
  shape = data::in_whole_pixels(std::move(shape), page_.size);
  if (!data::band_of(shape)) throw InputError("that line would not be on the page");
  const data::Segmentation::Line line{
      fmt::format("{}{:x}_{}", origin, time_after(page_.time), review_.size()), std::move(shape),
      block,
      /*is_drawn=*/true, label};
  return {review_.add(data::sample_of(page_, line), typed), line};
}

void PageEditor::save(Step step) {
  data::Segmentation now = page_;
  now.is_complete = step.is_complete;
  now.time = time_after(page_.time);
  for (const Entry& entry : step.entries) now.lines.push_back(entry.line);
  review_.rearrange(numbers_only_in(entries_, step.entries),
                    numbers_only_in(step.entries, entries_),
                    data::segmentation_record(corrections_, now, saved_));
  saved_ = std::exchange(now.lines, {});
  page_ = std::move(now);
  entries_ = std::move(step.entries);
}

void PageEditor::pin() {
  if (page_.time == 0) save({entries_, page_.is_complete});
}

PageEditor::Outcome PageEditor::change(std::vector<Entry> entries, std::size_t shown) {
  Step before{entries_, page_.is_complete};
  save({std::move(entries), page_.is_complete});
  history_.push_back(std::move(before));
  if (entries_.empty()) return {};
  return entries_[std::min(shown, entries_.size() - 1)].number;
}

PageEditor::Outcome PageEditor::undo() {
  if (history_.empty()) throw InputError("this page has no change left to undo");
  const std::vector<std::size_t> restored = numbers_only_in(history_.back().entries, entries_);
  save(history_.back());
  history_.pop_back();
  return restored.empty() ? Outcome() : restored.front();
}

PageEditor::Outcome PageEditor::set_complete(bool is_complete) {
  Step before{entries_, page_.is_complete};
  save({entries_, is_complete});
  history_.push_back(std::move(before));
  return {};
}

void PageEditor::insert(std::vector<Entry>& entries, Entry entry) const {
  if (entries.empty()) return entries.push_back(std::move(entry));
  const auto [neighbour, is_after] =
      place_among(bands_of({&entry, 1}).front(), bands_of(entries), runs_right_to_left());
  entry.line.block = entries[neighbour].line.block;
  entries.insert(entries.begin() + static_cast<std::ptrdiff_t>(neighbour) + (is_after ? 1 : 0),
                 std::move(entry));
}

PageEditor::Outcome PageEditor::draw(Point from, Point to) {
  std::vector<Entry> entries = entries_;
  const Entry drawn =
      new_entry(data::shape_of(drawn_between(from, to, bands_of(entries), page_.size)), 0);
  insert(entries, drawn);
  change(std::move(entries), 0);
  return drawn.number;
}

PageEditor::Outcome PageEditor::remove(std::size_t number) {
  std::vector<Entry> entries = entries_;
  std::erase_if(entries, [&](const Entry& entry) { return entry.number == number; });
  return change(std::move(entries), position_of(number));
}

PageEditor::Outcome PageEditor::reshape(std::size_t position, const LineBand& band) {
  std::vector<Entry> entries = entries_;
  const Review::Line old = review_.line(entries[position].number);
  entries[position] = new_entry(data::shape_of(band), entries[position].line.block,
                                Text(data::trim(old.sample->label)), old.decision.text);
  return change(std::move(entries), position);
}

PageEditor::Outcome PageEditor::move_end(std::size_t number, bool is_start, Point to) {
  const std::size_t position = position_of(number);
  return reshape(position, with_end_at(band_at(position), is_start, to));
}

PageEditor::Outcome PageEditor::resize(std::size_t number, double above, double below) {
  const std::size_t position = position_of(number);
  LineBand band = band_at(position);
  const double height = band.height();
  band.ascent = std::max(2.0, band.ascent + std::clamp(above, -1.0, 1.0) * height);
  band.descent = std::max(1.0, band.descent + std::clamp(below, -1.0, 1.0) * height);
  return reshape(position, band);
}

PageEditor::Outcome PageEditor::split(std::size_t number, Point at) {
  const std::size_t position = position_of(number);
  const LineBand band = band_at(position);
  const auto [left, right] = split_at(band, at);
  const Review::Line old = review_.line(number);
  const auto parts = [&](TextView text) {
    return split_text(Text(text), fraction_along(band, at), *old.sample, *review_.reader());
  };
  const auto labels = parts(data::trim(old.sample->label));
  const auto typed = parts(old.decision.text);
  const int block = entries_[position].line.block;
  std::vector pieces = {new_entry(data::shape_of(left), block, labels.first, typed.first),
                        new_entry(data::shape_of(right), block, labels.second, typed.second)};
  if (runs_right_to_left(old.label())) std::ranges::reverse(pieces);
  std::vector<Entry> entries = entries_;
  entries.insert(entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(position)),
                 pieces.begin(), pieces.end());
  return change(std::move(entries), position);
}

PageEditor::Outcome PageEditor::join(std::size_t number, std::size_t other) {
  const auto [position, later] = std::minmax({position_of(number), position_of(other)});
  if (position == later) throw InputError("choose another line to join this one with");
  const LineBand band = joined(band_at(position), band_at(later));
  Review::Line first = review_.line(entries_[position].number);
  Review::Line second = review_.line(entries_[later].number);
  const bool is_leftmost = fraction_along(band, band_at(position).baseline.front()) <
                           fraction_along(band, band_at(later).baseline.front());
  if (is_leftmost == runs_right_to_left(with_space(first.label(), second.label())))
    std::swap(first, second);
  // Half a label would be a wrong one, and dropping it would lose a person's work.
  if (first.label().empty() != second.label().empty())
    throw InputError("only one of the two lines has a label; accept a text for the other first");

  const bool is_typed = !first.is_open() || !second.is_open();
  const Text text = with_space(first.label(), second.label());
  std::vector<Entry> entries = entries_;
  entries[position] = new_entry(data::shape_of(band), entries[position].line.block,
                                is_typed ? Text() : text, is_typed ? text : Text());
  entries.erase(entries.begin() + static_cast<std::ptrdiff_t>(later));
  return change(std::move(entries), position);
}

PageEditor::Outcome PageEditor::reorder(std::size_t number, int places) {
  const auto from = static_cast<std::ptrdiff_t>(position_of(number));
  const std::ptrdiff_t to = std::clamp<std::ptrdiff_t>(from + places, 0, std::ssize(entries_) - 1);
  std::vector<Entry> entries = entries_;
  Entry moved = entries[from];
  moved.line.block = entries[to].line.block;
  entries.erase(entries.begin() + from);
  entries.insert(entries.begin() + to, std::move(moved));
  return change(std::move(entries), to);
}

PageEditor::Outcome PageEditor::take_found_lines(std::span<const data::Page::Line> found) {
  constexpr double kSamePlace = 0.25;
  std::vector<std::size_t> numbers(entries_.size());
  std::ranges::transform(entries_, numbers.begin(), &Entry::number);
  const std::vector<Review::Line> lines = review_.peek(numbers);
  std::vector<Entry> kept;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const data::Segmentation::Line& line = entries_[i].line;
    const bool is_own = line.is_drawn && line.id.starts_with('d');
    if (is_own || !lines[i].is_open() || !lines[i].label().empty()) kept.push_back(entries_[i]);
  }
  std::vector<Entry> entries;
  std::set<std::size_t> placed;
  for (const data::Page::Line& line : found) {
    const data::Box box = data::bounding_box(line.shape.outline);
    const auto own = std::ranges::find_if(kept, [&](const Entry& entry) {
      return data::overlap_of(box, page_.box_of(entry.line)) > kSamePlace;
    });
    if (own == kept.end()) {
      entries.push_back(new_entry(line.shape, line.block, {}, {}, 'f'));
    } else if (placed.insert(own->number).second) {
      entries.push_back(*own);
      entries.back().line.block = line.block;
    }
  }
  for (const Entry& entry : kept) {
    if (!placed.contains(entry.number)) insert(entries, entry);
  }
  return change(std::move(entries), 0);
}

}  // namespace crnn::app
