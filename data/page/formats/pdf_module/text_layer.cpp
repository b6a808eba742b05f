#include "data/page/formats/pdf_module/text_layer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>
#include <qpdf/QUtil.hh>

namespace crnn::data {
namespace {

using Object = QPDFObjectHandle;

constexpr std::size_t kFontSize = 100;  // In characters: the most that one block of a CMap holds.
constexpr double kGlyphWidth = 0.5;
constexpr double kLeastGap = 0.25;  // Between words, as a fraction of the line's height.

std::string unicode_map(TextView characters) {
  std::string map = fmt::format(
      "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
      "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
      "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
      "1 begincodespacerange <00> <FF> endcodespacerange\n{} beginbfchar\n",
      characters.size());
  for (std::size_t i = 0; i < characters.size(); ++i) {
    map +=
        fmt::format("<{:02X}> <{}>\n", '!' + i, QUtil::hex_encode(QUtil::toUTF16(characters[i])));
  }
  return map + "endbfchar\nendcmap CMapName currentdict /CMap defineresource pop end end\n";
}

/// Whether the line starts where the word ends, as after a line was split.
bool touches(const Page::Line& line, const Page::Word& word) {
  return !line.words.empty() &&
         (line.words.front().start - word.end).length() < kLeastGap * word.up.length();
}

}  // namespace

std::string TextLayers::show(char32_t c) {
  const auto [entry, is_new] = numbers_.try_emplace(c, characters_.size());
  if (is_new) characters_ += c;
  const std::size_t font = entry->second / kFontSize;
  // Codes start above 32, because PDF applies word spacing to code 32.
  std::string code = fmt::format("{:02X}", '!' + entry->second % kFontSize);
  if (std::exchange(current_font_, font) == font) return code;
  return fmt::format("> Tj /F{} 1 Tf <{}", font, code);
}

Object TextLayers::form_of(const Page& page) {
  current_font_ = 0;
  std::string content = "BT 3 Tr /F0 1 Tf\n";
  for (const Page::Line& line : page.lines) {
    std::vector<Page::Word> words = line.words;
    std::erase_if(words, [](const Page::Word& word) {
      return word.glyphs.empty() || word.start == word.end;
    });
    if (words.empty()) continue;
    const Point span{words.front().end.x - words.front().start.x,
                     words.front().end.y - words.front().start.y};
    const Point along{span.x / std::hypot(span.x, span.y), span.y / std::hypot(span.x, span.y)};
    const auto position = [&](Point at) { return at.x * along.x + at.y * along.y; };
    std::ranges::stable_sort(words, {},
                             [&](const Page::Word& word) { return position(word.start); });
    // The form's y axis points up, and the page's points down.
    const auto place = [&](Point start, double length, TextView glyphs, Point up) {
      const double em = length / (kGlyphWidth * static_cast<double>(glyphs.size()));
      content += fmt::format("{:.2f} {:.2f} {:.2f} {:.2f} {:.2f} {:.2f} Tm <", em * along.x,
                             0 - em * along.y, up.x, 0 - up.y, start.x, page.size.height - start.y);
      for (const char32_t c : glyphs) content += show(c);
      content += "> Tj\n";
    };
    for (const Page::Word& word : words) {
      double length = std::max(1.0, position(word.end) - position(word.start));
      if (&word == &words.back()) {
        if (&line != &page.lines.back() && touches((&line)[1], word))
          length = std::max(length - kLeastGap * word.up.length(), length / 2);
        place(word.start, length, word.glyphs, word.up);
        continue;
      }
      // Some viewers ignore a space, and part words only by a gap. Others take a wide gap for one
      // between columns, so the space reaches the next word.
      const double room = position((&word)[1].start) - position(word.start);
      length = std::clamp(room - kLeastGap * word.up.length(), length / 2, length);
      place(word.start, length, word.glyphs, word.up);
      place(word.start + along * length, std::max(1.0, room - length), U" ", word.up);
    }
  }
  if (characters_.empty()) show(U' ');
  Object form = pdf_.newStream(content + "ET\n");
  form.replaceDict(Object::parse(fmt::format(
      "<< /Type /XObject /Subtype /Form /BBox [0 0 {} {}] >>", page.size.width, page.size.height)));
  form.getDict().replaceKey("/Resources", Object::newDictionary({{"/Font", fonts_}}));
  return form;
}

void TextLayers::finish() {
  const Object nothing = pdf_.newStream("500 0 0 -100 500 900 d1\n");
  for (std::size_t first = 0; first < characters_.size(); first += kFontSize) {
    const TextView characters = TextView(characters_).substr(first, kFontSize);
    std::string names;
    std::string widths;
    for (std::size_t i = 0; i < characters.size(); ++i) {
      names += " /blank";
      widths += " 500";
    }
    Object font = Object::parse(fmt::format(
        "<< /Type /Font /Subtype /Type3 /FontBBox [0 -100 500 900] /FontMatrix [.001 0 0 .001 0 0] "
        "/Resources << >> /Encoding << /Type /Encoding /Differences [33{}] >> /FirstChar 33 "
        "/LastChar {} /Widths [{}] >>",
        names, 32 + characters.size(), widths));
    font.replaceKey("/CharProcs", Object::newDictionary({{"/blank", nothing}}));
    font.replaceKey("/ToUnicode", pdf_.newStream(unicode_map(characters)));
    fonts_.replaceKey(fmt::format("/F{}", first / kFontSize), pdf_.makeIndirectObject(font));
  }
}

}  // namespace crnn::data
