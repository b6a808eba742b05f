#include "data/synth/render.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <vector>

#include <opencv2/core.hpp>
#include <raqm.h>

#include "data/synth/font_face.h"
#include "data/text/bidi.h"

namespace crnn::data {
namespace {

constexpr double kAscent = 0.78;  // In ems.
constexpr double kDescent = 0.22;
constexpr int kLoadFlags = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP;
constexpr char32_t kDottedCircle = U'\u25CC';
constexpr char32_t kLeftToRightOverride = 0x202D;

using Faces = std::map<const Font*, FontFace>;
using Layout = std::unique_ptr<raqm_t, decltype(&raqm_destroy)>;

struct Glyph {
  cv::Mat coverage;
  cv::Rect box;  ///< Relative to the start of the baseline, y downwards.
};

int to_pixels(long sixty_fourths) {
  return static_cast<int>(std::lround(static_cast<double>(sixty_fourths) / 64));
}

bool lay_out(raqm_t* layout, const TypesetLine& line, int em, Faces& faces) {
  const std::vector<std::uint32_t> code_points(line.text.begin(), line.text.end());
  if (!raqm_set_text(layout, code_points.data(), code_points.size())) return false;
  for (std::size_t i = 0; i < line.fonts.size(); ++i) {
    const Font* font = line.fonts[i];
    const auto [entry, opened] = faces.try_emplace(font, font->file, font->face);
    if (opened && FT_Set_Pixel_Sizes(entry->second.get(), 0, em) != 0) return false;
    if (!raqm_set_freetype_face_range(layout, entry->second.get(), i, 1)) return false;
  }
  return raqm_set_freetype_load_flags(layout, kLoadFlags) &&
         raqm_set_par_direction(layout,
                                line.right_to_left ? RAQM_DIRECTION_RTL : RAQM_DIRECTION_LTR) &&
         raqm_layout(layout);
}

/// Empty if a glyph is not the text's.
std::vector<Glyph> shape(const TypesetLine& line, int em) {
  Faces faces;
  const Layout layout(raqm_create(), raqm_destroy);
  if (!layout) throw std::bad_alloc();
  if (!lay_out(layout.get(), line, em, faces)) return {};

  const bool circle_wanted = line.text.find(kDottedCircle) != Text::npos;
  std::size_t count = 0;
  const raqm_glyph_t* shaped = raqm_get_glyphs(layout.get(), &count);
  std::vector<Glyph> glyphs;
  long pen = 0;
  for (const raqm_glyph_t& glyph : std::span(shaped, count)) {
    FT_Face face = glyph.ftface;
    if (glyph.index == 0 ||
        (!circle_wanted && glyph.index == FT_Get_Char_Index(face, kDottedCircle)) ||
        FT_Load_Glyph(face, glyph.index, kLoadFlags | FT_LOAD_RENDER) != 0) {
      return {};
    }
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    const cv::Rect box(to_pixels(pen + glyph.x_offset) + face->glyph->bitmap_left,
                       -to_pixels(glyph.y_offset) - face->glyph->bitmap_top,
                       static_cast<int>(bitmap.width), static_cast<int>(bitmap.rows));
    if (!box.empty()) {
      glyphs.push_back({cv::Mat(box.size(), CV_8U, bitmap.buffer, bitmap.pitch).clone(), box});
    }
    pen += glyph.x_advance;
    if (line.text[glyph.cluster] == U' ') pen += std::lround(line.extra_space * em * 64);
  }
  return glyphs;
}

/// Groups of Arabic-Indic digits change places even in a left-to-right paragraph, unless told not
/// to.
TypesetLine in_label_order(TypesetLine line) {
  if (!line.right_to_left && !has_right_to_left_letter(line.text) &&
      runs_right_to_left(line.text, Direction::rtl)) {
    line.text.insert(line.text.begin(), kLeftToRightOverride);
    line.fonts.insert(line.fonts.begin(), line.fonts.front());
  }
  return line;
}

/// A stroke that is thinner than a pixel comes out pale, and paper and scaling would then hide it.
void darken_hairlines(cv::Mat& ink) {
  constexpr int kPale = 200;
  std::vector<uchar> inked;
  std::copy_if(ink.begin<uchar>(), ink.end<uchar>(), std::back_inserter(inked),
               [](uchar coverage) { return coverage > 0; });
  if (inked.empty()) return;
  // Not the very darkest, which is where strokes cross.
  const auto stroke = inked.begin() + std::ssize(inked) * 4 / 5;
  std::ranges::nth_element(inked, stroke);
  if (*stroke < kPale) ink *= 255.0 / *stroke;
}

}  // namespace

std::optional<cv::Mat> render_ink(const TypesetLine& line, int em) {
  const std::vector<Glyph> glyphs = shape(in_label_order(line), em);
  if (glyphs.empty()) return std::nullopt;
  cv::Rect bounds(glyphs.front().box.x, -cvRound(kAscent * em), 1,
                  cvRound((kAscent + kDescent) * em));
  for (const Glyph& glyph : glyphs) bounds |= glyph.box;
  cv::Mat ink = cv::Mat::zeros(bounds.size(), CV_8U);
  for (const Glyph& glyph : glyphs) {
    cv::Mat region = ink(glyph.box - bounds.tl());
    // Added and not the larger of the two, or letters that join would show a seam.
    region += glyph.coverage;
  }
  darken_hairlines(ink);
  return ink;
}

}  // namespace crnn::data
