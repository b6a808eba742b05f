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

std::vector<Word> place_words(const Reading& reading, const data::CutLine& line, data::Size page,
                              bool right_to_left) {
  std::vector<Word> words = words_as_displayed(reading);
  if (words.empty()) return words;
  const cv::Mat ink = ink_of(line.pixels);
  cv::Mat_<int> columns;
  // The top and bottom fifths are left out, because neighbouring lines reach into them.
  cv::reduce(ink.rowRange(ink.rows / 5, ink.rows - ink.rows / 5), columns, 0, cv::REDUCE_SUM,
             CV_32S);
  int left = std::max(0, words.front().box.x - ink.rows);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const int last = words[i].box.right() - 1;
    const int right = i + 1 < words.size()
                          ? split_column(columns, last, std::max(last, words[i + 1].box.x))
                          : std::min(ink.cols - 1, last + ink.rows);
    const cv::Rect span(left, 0, right - left + 1, ink.rows);
    const cv::Rect inked = cv::boundingRect(ink(span)) + span.tl();
    words[i].box = on_page(inked.empty() ? span : inked, line.to_page, page);
    left = right;
  }
  return in_reading_order(std::move(words), reading.text, right_to_left);
}

}  // namespace crnn::model
