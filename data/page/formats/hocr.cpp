#include "data/page/formats/hocr.h"

#include <cmath>

#include <fmt/format.h>

#include "data/page/formats/markup.h"

namespace crnn::data {
namespace {

std::string bbox(const Box& box) {
  return fmt::format("bbox {} {} {} {}", box.x, box.y, box.right(), box.bottom());
}

/// hOCR's baseline property: the slope, and the offset from the box's bottom left corner.
std::string baseline(const LineShape& shape, const Box& box) {
  if (shape.rotation != 0) return fmt::format("; textangle {:g}", shape.rotation);
  if (shape.baseline.size() < 2) return "";
  const Point start = shape.baseline.front();
  const Point span{shape.baseline.back().x - start.x, shape.baseline.back().y - start.y};
  if (std::abs(span.x) <= std::abs(span.y)) return "";
  const double slope = span.y / span.x;
  return fmt::format("; baseline {:.4f} {:.0f}", slope,
                     start.y + slope * (box.x - start.x) - box.bottom());
}

/// Quotes the value of an hOCR property, escaping any quotes and backslashes in it.
std::string in_quotes(std::string_view text) {
  std::string value = "\"";
  for (const char c : text) value += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  return xml_text(value + '"');
}

class HocrWriter final : public PageWriter {
 public:
  explicit HocrWriter(WriterTarget target) : target_(std::move(target)) {
    target_.out << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml">
<head>
<title>{}</title>
<meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>
<meta name="ocr-system" content="crnn"/>
<meta name="ocr-capabilities" content="ocr_page ocr_carea ocr_par ocr_line ocrx_word ocrp_wconf ocrp_dir"/>
</head>
<body>
)",
                               xml_text(target_.scan));
  }

  void add(const Page& page) override {
    std::ostream& out = target_.out;
    out << fmt::format("<div class=\"ocr_page\" id=\"p{}\" title=\"image {}; {}; ppageno {}\">\n",
                       page.number, in_quotes(target_.scan),
                       bbox({0, 0, page.size.width, page.size.height}), page.number - 1);
    for (const Block& block : blocks_of(page)) {
      out << fmt::format(
          "<div class=\"ocr_carea\" title=\"{0}\"><p class=\"ocr_par\" dir=\"{1}\" "
          "title=\"{0}\">\n",
          bbox(block.box), page.right_to_left ? "rtl" : "ltr");
      for (const Page::Line& line : block.lines) {
        const Box box = page.box_of(line);
        out << fmt::format("  <span class=\"ocr_line\" title=\"{}{}\">\n", bbox(box),
                           baseline(line.shape, box));
        for (const Page::Word& word : line.words) {
          out << fmt::format(
              "    <span class=\"ocrx_word\" title=\"{}; x_wconf {:.0f}\">{}</span>\n",
              bbox(word.box), 100 * word.confidence, xml_text(to_utf8(word.text)));
        }
        out << "  </span>\n";
      }
      out << "</p></div>\n";
    }
    out << "</div>\n";
  }

  void finish() override { target_.out << "</body>\n</html>\n"; }

 private:
  WriterTarget target_;
};

}  // namespace

std::unique_ptr<PageWriter> open_hocr_writer(const WriterTarget& target) {
  return std::make_unique<HocrWriter>(target);
}

}  // namespace crnn::data
