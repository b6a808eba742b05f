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
    // All words of a line get one level baseline and one size, or viewers would split the line.
    std::vector<Page::Word> words = line.words;
    if (words.empty()) continue;
    std::ranges::stable_sort(words, {}, [](const auto& word) { return word.box.x; });
    double size = 0;
    double bottom = 0;
    for (const Page::Word& word : words) {
      size += word.box.height / static_cast<double>(words.size());
      bottom += word.box.bottom() / static_cast<double>(words.size());
    }
    for (const Page::Word& word : words) {
      if (word.glyphs.empty()) continue;
      const double stretch =
          word.box.width / (kGlyphWidth * static_cast<double>(word.glyphs.size()));
      content += fmt::format("{:.2f} 0 0 {:.2f} {} {:.2f} Tm <", stretch, size, word.box.x,
                             page.size.height - bottom + 0.1 * size);
      for (const char32_t c : word.glyphs) content += show(c);
      if (&word != &words.back()) {
        // The space is stretched to the next word, or viewers would take a wide gap for a column
        // break.
        const int gap = std::max(1, (&word)[1].box.x - word.box.right());
        content += fmt::format("> Tj {:.2f} 0 0 {:.2f} {} {:.2f} Tm <", gap / kGlyphWidth, size,
                               word.box.right(), page.size.height - bottom + 0.1 * size);
        content += show(U' ');
      }
      content += "> Tj\n";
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
