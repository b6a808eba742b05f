#pragma once

#include <vector>

#include "app/review/review.h"
#include "data/page/line_band.h"
#include "data/page/segmentation.h"

namespace crnn::app {

/// The lines of one page under review, and the changes to them. Each change is on the disk when its
/// function returns. Those that throw InputError change nothing. It is not thread-safe.
class PageEditor {
 public:
  struct Entry {
    std::size_t number = 0;  ///< In the review.
    data::Segmentation::Line line;
  };

  /// The line to show after a change.
  using Outcome = std::optional<std::size_t>;

  /// `page` has no lines of its own. `saved` are those of its last record in this review's file.
  PageEditor(data::Segmentation page, std::vector<Entry> entries,
             std::vector<data::Segmentation::Line> saved, Review& review,
             std::filesystem::path corrections);

  const data::Segmentation& page() const { return page_; }
  const std::vector<Entry>& entries() const { return entries_; }
  /// How many changes can be undone.
  std::size_t steps() const { return history_.size(); }

  Outcome draw(data::Point from, data::Point to);
  Outcome remove(std::size_t number);
  Outcome split(std::size_t number, data::Point at);
  Outcome join(std::size_t number, std::size_t other);
  Outcome move_end(std::size_t number, bool is_start, data::Point to);
  /// Moves the line's top and its foot outwards, by fractions of its height.
  Outcome resize(std::size_t number, double above, double below);
  /// Moves the line by so many places in the reading order.
  Outcome reorder(std::size_t number, int places);
  /// Replaces the lines that nobody has typed, labelled or drawn.
  Outcome take_found_lines(std::span<const data::Page::Line> found);
  Outcome set_complete(bool is_complete);
  Outcome undo();

  /// Saves the lines as they are, if they have no record yet. Typed text then never depends on what
  /// a line finder does.
  void pin();

 private:
  struct Step {
    std::vector<Entry> entries;
    bool is_complete = false;
  };

  std::size_t position_of(std::size_t number) const;
  data::LineBand band_at(std::size_t position) const;
  std::vector<data::LineBand> bands_of(std::span<const Entry> entries) const;
  /// Its ID starts with `origin`: d if a person drew it, and f if it was found.
  Entry new_entry(data::LineShape shape, int block, const Text& label = {}, const Text& typed = {},
                  char origin = 'd');
  /// By `text` if it has a letter, and otherwise by the labels so far.
  bool runs_right_to_left(TextView text = {}) const;
  Outcome reshape(std::size_t position, const data::LineBand& band);
  void insert(std::vector<Entry>& entries, Entry entry) const;
  Outcome change(std::vector<Entry> entries, std::size_t shown);
  void save(Step step);

  data::Segmentation page_;
  std::vector<Entry> entries_;
  std::vector<data::Segmentation::Line> saved_;
  std::vector<Step> history_;
  Review& review_;
  std::filesystem::path corrections_;
};

}  // namespace crnn::app
