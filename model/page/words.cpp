#include "model/page/words.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "data/image/color.h"
#include "data/image/opencv.h"

namespace crnn::model {
namespace {

using Word = data::Page::Word;

cv::Mat ink_of(const data::Image& crop) {
  const data::Image grey = data::with_channels(crop, 1);
  cv::Mat ink;
  cv::threshold(data::as_mat(grey), ink, 0, 255, cv::THRESH_BINARY_INV | cv::THRESH_OTSU);
  return 2 * cv::countNonZero(ink) > ink.rows * ink.cols ? cv::Mat(~ink) : ink;
}

/// Where to split two words: the middle of the longest run of columns with the least ink, from
/// `first` to `last`.
int split_column(const cv::Mat_<int>& columns, int first, int last) {
  const int least = *std::min_element(&columns(first), &columns(last) + 1);
  int middle = first;
  for (int x = first, run = 0, longest = 0; x <= last; ++x) {
    run = columns(x) == least ? run + 1 : 0;
    if (run <= longest) continue;
    longest = run;
    middle = x - run / 2;
  }
  return middle;
}

/// The words from left to right. Each box spans only the columns of its characters, and has no real
/// height yet.
std::vector<Word> words_as_displayed(const Reading& reading) {
  std::vector<Word> words;
  bool starts = true;
  for (const auto& [character, confidence, x] : reading.characters) {
    if (data::is_space(character)) {
      starts = true;
      continue;
    }
    if (std::exchange(starts, false)) words.push_back({{}, {}, {x, 0, 1, 1}, 1});
    words.back().glyphs += character;
    words.back().box = data::union_of(words.back().box, {x, 0, 1, 1});
    words.back().confidence *= confidence;
  }
  return words;
}

data::Box on_page(const cv::Rect2d& box, const data::Affine& to_page, data::Size page) {
  std::vector<data::Point> corners;
  for (const double x : {box.x, box.br().x - 1}) {
    for (const double y : {box.y, box.br().y - 1}) {
      const data::Point corner = to_page({x, y});
      corners.push_back({std::clamp<double>(cvRound(corner.x), 0, page.width - 1),
                         std::clamp<double>(cvRound(corner.y), 0, page.height - 1)});
    }
  }
  return data::bounding_box(corners);
}

/// The band of a crop that its text runs in. It bends with a curved baseline.
class TextBand {
 public:
  TextBand(const data::CutLine& line, const data::LineShape& shape)
      : to_page_(line.to_page), size_(line.pixels.size()) {
    cv::Matx23d to_crop;
    cv::invertAffineTransform(cv::Matx23d(to_page_.rows.data()), to_crop);
    for (const data::Point& point : shape.baseline)
      baseline_.emplace_back(to_crop * cv::Vec3d(point.x, point.y, 1));
    if (baseline_.size() > 2) {
      std::ranges::sort(baseline_, {}, &cv::Point2d::x);
      const auto [highest, lowest] = std::ranges::minmax(baseline_, {}, &cv::Point2d::y);
      // Viewers split a line whose words are not in one row, so a slight wave is ignored.
      if (lowest.y - highest.y > 0.25 * size_.height) {
        highest_ = highest.y;
        bend_ = std::min(lowest.y - highest.y, 0.75 * size_.height);
      }
    }
    // For the same reason, a line that rises by a fraction of its height counts as level.
    is_level_ = to_page_.rows[0] > 0 && bend_ == 0 &&
                std::abs(to_page_.rows[3]) * size_.width < 0.25 * size_.height;
  }

  /// Sets where a word stands that spans these columns of the crop.
  void place(Word& word, int left, int right) const {
    constexpr double kAboveBase = 0.9;  // The rest of the height is for descenders.
    const double height = size_.height - bend_;
    const double base = top_at((left + right) / 2.0) + kAboveBase * height;
    word.start = to_page_({static_cast<double>(left), base});
    word.end = to_page_({static_cast<double>(right), base});
    word.up = {-height * to_page_.rows[1], -height * to_page_.rows[4]};
    if (!is_level_) return;
    word.start.y = word.end.y = to_page_({size_.width / 2.0, base}).y;
    word.up.x = 0;
  }

 private:
  double top_at(double x) const {
    if (bend_ == 0) return 0;
    const auto next = std::ranges::lower_bound(baseline_.begin() + 1, baseline_.end() - 1, x, {},
                                               &cv::Point2d::x);
    const double fraction =
        std::clamp((x - next[-1].x) / std::max(1.0, next->x - next[-1].x), 0.0, 1.0);
    return std::min(std::lerp(next[-1].y, next->y, fraction) - highest_, bend_);
  }

  data::Affine to_page_;
  data::Size size_;
  std::vector<cv::Point2d> baseline_;  ///< In the crop, from left to right.
  double highest_ = 0;
  double bend_ = 0;
  bool is_level_ = false;
};

/// Matches the words of `text` to the displayed ones. Latin words and numbers keep their own order
/// in a right-to-left line, so reversing is not enough. Each word takes the first remaining
/// displayed word whose characters match it best.
std::vector<Word> in_reading_order(std::vector<Word> displayed, TextView text, bool right_to_left) {
  if (right_to_left) std::ranges::reverse(displayed);
  std::vector<Word> words;
  for (const TextView word : data::split_words(text)) {
    const auto mismatches = [&](const Word& other) {
      const auto lacking = [](TextView from, TextView in) {
        return std::ranges::count_if(from, [&](char32_t c) { return in.find(c) == Text::npos; });
      };
      return right_to_left ? lacking(word, other.glyphs) + lacking(other.glyphs, word) : 0;
    };
    const auto match = std::ranges::min_element(displayed, {}, mismatches);
    words.push_back(match != displayed.end() ? *match : Word{{}, {}, words.back().box, 0});
    words.back().text = word;
    if (match != displayed.end()) displayed.erase(match);
  }
  return words;
}

}  // namespace

std::vector<Word> place_words(const Reading& reading, const data::CutLine& line,
                              const data::LineShape& shape, data::Size page, bool right_to_left) {
  std::vector<Word> words = words_as_displayed(reading);
  if (words.empty()) return words;
  const cv::Mat ink = ink_of(line.pixels);
  cv::Mat_<int> columns;
  // The top and bottom fifths are left out, because neighbouring lines reach into them.
  cv::reduce(ink.rowRange(ink.rows / 5, ink.rows - ink.rows / 5), columns, 0, cv::REDUCE_SUM,
             CV_32S);
  const TextBand band(line, shape);
  int left = std::max(0, words.front().box.x - ink.rows);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const int last = words[i].box.right() - 1;
    const int right = i + 1 < words.size()
                          ? split_column(columns, last, std::max(last, words[i + 1].box.x))
                          : std::min(ink.cols - 1, last + ink.rows);
    const cv::Rect span(left, 0, right - left + 1, ink.rows);
    const cv::Rect inked = cv::boundingRect(ink(span)) + span.tl();
    const cv::Rect box = inked.empty() ? span : inked;
    words[i].box = on_page(box, line.to_page, page);
    band.place(words[i], box.x, box.br().x);
    left = right;
  }
  return in_reading_order(std::move(words), reading.text, right_to_left);
}

}  // namespace crnn::model
