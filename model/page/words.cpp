#include "model/page/words.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "data/image/color.h"

namespace crnn::model {
namespace {

using Word = data::Page::Word;

/// The highest tone of the darker of two classes, by Otsu's method.
int otsu_threshold(const data::Image& grey) {
  std::array<double, 256> counts{};
  for (const std::uint8_t tone : grey.samples) ++counts[tone];
  const auto all = static_cast<double>(grey.samples.size());
  const double total = std::accumulate(grey.samples.begin(), grey.samples.end(), 0.0);
  double dark = 0;
  double sum = 0;
  double best = 0;
  int threshold = 0;
  for (int tone = 0; tone < 255; ++tone) {
    dark += counts[tone];
    sum += tone * counts[tone];
    if (dark == 0 || dark == all) continue;
    const double variance =
        dark * (all - dark) * std::pow(sum / dark - (total - sum) / (all - dark), 2);
    if (variance > best) std::tie(best, threshold) = std::pair(variance, tone);
  }
  return threshold;
}

/// 1 where there is ink, which is the rarer of dark and light.
data::Image ink_of(const data::Image& crop) {
  data::Image ink = data::with_channels(crop, 1);
  const int threshold = otsu_threshold(ink);
  const bool is_dark =
      2 * std::ranges::count_if(ink.samples, [&](int tone) { return tone <= threshold; }) <=
      std::ssize(ink.samples);
  for (std::uint8_t& tone : ink.samples) tone = (tone <= threshold) == is_dark ? 1 : 0;
  return ink;
}

/// Where to split two words: the middle of the longest run of columns with the least ink, from
/// `first` to `last`.
int split_column(std::span<const int> columns, int first, int last) {
  const int least = std::ranges::min(columns.subspan(first, last - first + 1));
  int middle = first;
  for (int x = first, run = 0, longest = 0; x <= last; ++x) {
    run = columns[x] == least ? run + 1 : 0;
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

/// The box of the ink in some columns, or else of those columns.
data::Box inked_box(const data::Image& ink, int left, int right) {
  data::Box box;
  for (int y = 0; y < ink.height; ++y) {
    const std::string_view row(reinterpret_cast<const char*>(ink.row(y)) + left, right - left + 1);
    const std::size_t first = row.find('\1');
    if (first != std::string_view::npos)
      box = data::union_of(box, {left + static_cast<int>(first), y,
                                 static_cast<int>(row.rfind('\1') - first) + 1, 1});
  }
  return box.empty() ? data::Box{left, 0, right - left + 1, ink.height} : box;
}

/// Sets the word's place on the page from its box in the crop.
void place(Word& word, const data::Box& box, const data::CutLine& line, data::Size page) {
  std::vector<data::Point> corners =
      data::corners_of({box.x, box.y, box.width - 1, box.height - 1});
  for (data::Point& corner : corners) {
    corner = line.to_page(corner);
    corner = {std::clamp<double>(std::nearbyint(corner.x), 0, page.width - 1),
              std::clamp<double>(std::nearbyint(corner.y), 0, page.height - 1)};
  }
  word.box = data::bounding_box(corners);

  constexpr double kAboveBase = 0.9;  // The rest of the height is for descenders.
  const double width = line.pixels.width;
  const double height = line.pixels.height;
  const data::Point middle{box.x + box.width / 2.0,
                           line.bend.empty() ? kAboveBase * height : line.baseline};
  const data::Point along = line.from_level({1, 0}) - line.from_level({});
  word.start = line.to_page(middle) - along * (box.width / 2.0);
  word.end = line.to_page(middle) + along * (box.width / 2.0);
  word.up = line.from_level({}) - line.from_level({0, height});
  // Viewers split a line whose words are not in one row, so one that hardly rises counts as level.
  if (along.x <= 0 || !line.bend.empty() || std::abs(along.y) * width >= 0.25 * height) return;
  word.start.y = word.end.y = line.to_page({width / 2, middle.y}).y;
  word.up.x = 0;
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
  const data::Image ink = ink_of(line.pixels);
  std::vector<int> columns(ink.width);
  // The top and bottom fifths are left out, because neighbouring lines reach into them.
  for (int y = ink.height / 5; y < ink.height - ink.height / 5; ++y) {
    for (int x = 0; x < ink.width; ++x) columns[x] += ink.row(y)[x];
  }
  int left = std::max(0, words.front().box.x - ink.height);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const int last = words[i].box.right() - 1;
    const int right = i + 1 < words.size()
                          ? split_column(columns, last, std::max(last, words[i + 1].box.x))
                          : std::min(ink.width - 1, last + ink.height);
    place(words[i], inked_box(ink, left, right), line, page);
    left = right;
  }
  return in_reading_order(std::move(words), reading.text, right_to_left);
}

}  // namespace crnn::model
