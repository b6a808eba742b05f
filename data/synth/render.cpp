#include "data/synth/render.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <vector>

#include <opencv2/imgproc.hpp>
#include <raqm.h>
#include <unicode/uchar.h>

#include "data/synth/font_face.h"
#include "data/text/bidi.h"
#include "data/text/scripts.h"

namespace crnn::data {
namespace {

constexpr double kAscent = 0.78;  // In ems.
constexpr double kDescent = 0.22;
constexpr double kCombDepth = 0.3;
constexpr int kLoadFlags = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP;
constexpr char32_t kDottedCircle = U'\u25CC';
constexpr char32_t kLeftToRightOverride = 0x202D;

using Faces = std::map<const Font*, FontFace>;
using Layout = std::unique_ptr<raqm_t, decltype(&raqm_destroy)>;

struct Glyph {
  cv::Mat coverage;
  cv::Rect box;  ///< Relative to the start of the baseline, y downwards.
  char32_t character;
  bool starts_word;
};

int to_pixels(double sixty_fourths) {
  return static_cast<int>(std::lround(sixty_fourths / 64));
}

bool add_features(raqm_t* layout, const TypesetLine& line) {
  const LineStyle& style = line.style;
  return (!style.old_style_figures || raqm_add_font_feature(layout, "onum", -1)) &&
         ((style.letter_spacing == 0 && !style.comb) ||
          raqm_add_font_feature(layout, "-liga", -1)) &&
         (!style.cursive_cyrillic || raqm_set_language(layout, "bg", 0, line.text.size()));
}

bool lay_out(raqm_t* layout, const TypesetLine& line, int em, Faces& faces) {
  std::vector<std::uint32_t> code_points(line.text.size());
  for (std::size_t i = 0; i < line.text.size(); ++i) code_points[i] = setting_of(line, i).drawn;
  if (!raqm_set_text(layout, code_points.data(), code_points.size())) return false;
  for (std::size_t i = 0; i < line.fonts.size(); ++i) {
    const Font* font = line.fonts[i];
    const auto [entry, opened] = faces.try_emplace(font, font->file, font->face);
    if (opened && FT_Set_Pixel_Sizes(entry->second.get(), 0, em) != 0) return false;
    if (!raqm_set_freetype_face_range(layout, entry->second.get(), i, 1)) return false;
  }
  return add_features(layout, line) && raqm_set_freetype_load_flags(layout, kLoadFlags) &&
         raqm_set_par_direction(layout,
                                line.right_to_left ? RAQM_DIRECTION_RTL : RAQM_DIRECTION_LTR) &&
         raqm_layout(layout);
}

/// The box of the gap's rule, which is empty if it has none. Lengths are in pixels.
cv::Rect rule_in(const Gap& gap, int left, int width, int em) {
  if (gap.rule == Gap::Rule::none) return {};
  const int thickness = cvCeil(0.04 * em);
  if (gap.rule == Gap::Rule::divider) return {left + width / 2, -em, thickness, cvRound(1.4 * em)};
  return {left + em / 4, em / 10, width - em / 2, thickness};
}

/// Shapes and rasterises the glyphs. Returns none if shaping fails, or gives a missing-glyph box or
/// a dotted circle that is not in the text.
std::vector<Glyph> shape(const TypesetLine& line, int em) {
  Faces faces;
  const Layout layout(raqm_create(), raqm_destroy);
  if (!layout) throw std::bad_alloc();
  if (!lay_out(layout.get(), line, em, faces)) return {};

  const bool circle_wanted = line.text.find(kDottedCircle) != Text::npos;
  std::size_t count = 0;
  const raqm_glyph_t* shaped = raqm_get_glyphs(layout.get(), &count);
  std::vector<Glyph> glyphs;
  const LineStyle& style = line.style;
  const int flags = style.hinted ? FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP : kLoadFlags;
  double pen = 0;  // In 64ths of a pixel.
  bool starts_word = true;
  for (const raqm_glyph_t& glyph : std::span(shaped, count)) {
    FT_Face face = glyph.ftface;
    const char32_t c = line.text[glyph.cluster];
    const Setting setting = setting_of(line, glyph.cluster);
    const double scale = setting.scale;
    const double across = scale * style.stretch;
    const auto fixed = [](double value) { return std::lround(value * 65'536); };
    FT_Matrix transform{fixed(across), fixed(scale * style.slant), 0, fixed(scale)};
    FT_Set_Transform(face, &transform, nullptr);
    if (glyph.index == 0 ||
        (!circle_wanted && glyph.index == FT_Get_Char_Index(face, kDottedCircle)) ||
        FT_Load_Glyph(face, glyph.index, flags | FT_LOAD_RENDER) != 0) {
      return {};
    }
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    const double own = across * glyph.x_advance;
    const double advance =
        style.comb ? style.comb->width * em * 64 : own + setting.spacing * em * 64;
    const double inset = style.comb ? (advance - own) / 2 : 0;
    const cv::Rect box(
        to_pixels(pen + inset + across * glyph.x_offset + style.slant * glyph.y_offset) +
            face->glyph->bitmap_left,
        -to_pixels(glyph.y_offset + setting.rise * em * 64) - face->glyph->bitmap_top,
        static_cast<int>(bitmap.width), static_cast<int>(bitmap.rows));
    if (!box.empty()) {
      glyphs.push_back({cv::Mat(box.size(), CV_8U, bitmap.buffer, bitmap.pitch).clone(), box, c,
                        std::exchange(starts_word, false)});
    }
    if (const auto gap = style.gaps.find(glyph.cluster); gap != style.gaps.end()) {
      const cv::Rect rule = rule_in(gap->second, to_pixels(pen), to_pixels(advance), em);
      if (!rule.empty())
        glyphs.push_back({cv::Mat(rule.size(), CV_8U, cv::Scalar(255)), rule, c, false});
    }
    starts_word |= c == U' ';
    if (glyph.x_advance != 0) pen += advance;
  }
  return glyphs;
}

/// The bidi algorithm reorders groups of Arabic-Indic digits even in a left-to-right paragraph.
/// This adds an override that keeps them in the label's order.
TypesetLine in_label_order(TypesetLine line) {
  if (!line.right_to_left && !has_right_to_left_letter(line.text) &&
      runs_right_to_left(line.text, Direction::rtl)) {
    line.text.insert(line.text.begin(), kLeftToRightOverride);
    line.fonts.insert(line.fonts.begin(), line.fonts.front());
  }
  return line;
}

/// The glyph's leftmost or rightmost ink between two heights above the baseline, in pixels.
std::optional<cv::Point> outermost_ink(const Glyph& glyph, double low, double high, bool right) {
  const cv::Rect& box = glyph.box;
  for (int i = 0; i < box.width; ++i) {
    const int x = right ? box.width - 1 - i : i;
    for (int y = 0; y < box.height; ++y) {
      const int height = -(box.y + y);
      const bool inked = glyph.coverage.at<uchar>(y, x) > 100;
      if (inked && height >= low && height <= high) return box.tl() + cv::Point(x, y);
    }
  }
  return std::nullopt;
}

/// Draws a rising stroke from the foot of each letter to the side of the next.
void join_letters(std::span<const Glyph> glyphs, int em, cv::Point origin, cv::Mat& ink) {
  for (std::size_t i = 1; i < glyphs.size(); ++i) {
    const Glyph& before = glyphs[i - 1];
    const Glyph& after = glyphs[i];
    const bool is_small = u_islower(static_cast<UChar32>(after.character)) != 0;
    if (after.starts_word || !is_small || !is_letter(before.character)) continue;
    const auto from = outermost_ink(before, 0, 0.12 * em, /*right=*/true);
    const auto to = outermost_ink(after, 0.18 * em, 0.32 * em, /*right=*/false);
    if (from && to && to->x > from->x) {
      cv::line(ink, *from - origin, *to - origin, 255, std::max(1, em / 20));
    }
  }
}

/// A stroke that is thinner than a pixel comes out pale, and paper and scaling would then hide it.
void darken_hairlines(cv::Mat& ink) {
  constexpr int kPale = 200;
  std::vector<uchar> inked;
  std::copy_if(ink.begin<uchar>(), ink.end<uchar>(), std::back_inserter(inked),
               [](uchar coverage) { return coverage > 0; });
  if (inked.empty()) return;
  // The 80th percentile stands for a stroke, since the darkest pixels are where strokes cross.
  const auto stroke = inked.begin() + std::ssize(inked) * 4 / 5;
  std::ranges::nth_element(inked, stroke);
  if (*stroke < kPale) ink *= 255.0 / *stroke;
}

cv::Rect bounds_of(const Comb& comb, std::size_t boxes, int em) {
  const int height = cvRound(comb.height * em);
  return {0, cvRound(kCombDepth * em) - height,
          cvRound(comb.width * em * static_cast<double>(boxes)) + 1, height};
}

/// `ink` is the part of the line that the comb covers. A box that is higher than a letter has a
/// lid.
void draw_comb(const Comb& comb, std::size_t boxes, int em, cv::Mat ink) {
  cv::Mat rules = cv::Mat::zeros(ink.size(), CV_8U);
  for (std::size_t i = 0; i <= boxes; ++i)
    rules.col(cvRound(comb.width * em * static_cast<double>(i))).setTo(comb.tone);
  rules.row(rules.rows - 1).setTo(comb.tone);
  if (comb.height > kCombDepth + kAscent) rules.row(0).setTo(comb.tone);
  const int thickness = cvCeil(0.03 * em);
  cv::dilate(rules, rules, cv::Mat::ones(thickness, thickness, CV_8U));
  cv::max(ink, rules, ink);
}

Setting glyph_of(const TypesetLine& line, std::size_t index) {
  const auto is_small = [](char32_t c) { return u_islower(static_cast<UChar32>(c)) != 0; };
  const char32_t c = line.text[index];
  // Unicode's normal forms turn Greek's high dot into a middle dot, which fonts draw lower.
  if (c == U'·' && index > 0 && script_of_letter(line.text[index - 1]) == Script::greek)
    return {c, 1, 0.14};
  if (!is_small(c)) return {c};
  if (line.style.small_capitals)
    return {static_cast<char32_t>(u_toupper(static_cast<UChar32>(c))), 0.76};
  if (!line.style.raised_endings) return {c};
  const auto at = line.text.begin() + static_cast<std::ptrdiff_t>(index);
  const auto end = std::find_if_not(at, line.text.end(), is_small);
  const auto first = std::find_if_not(std::reverse_iterator(at), line.text.rend(), is_small).base();
  const bool is_ending = first != line.text.begin() && end - first <= 3 &&
                         u_isdigit(static_cast<UChar32>(first[-1])) != 0;
  return is_ending ? Setting{c, 0.68, 0.33} : Setting{c};
}

}  // namespace

Setting setting_of(const TypesetLine& line, std::size_t index) {
  const LineStyle& style = line.style;
  Setting setting = glyph_of(line, index);
  setting.spacing = style.letter_spacing + (line.text[index] == U' ' ? style.word_spacing : 0);
  if (style.gaps.contains(index)) setting.spacing += style.gaps.at(index).width;
  return setting;
}

std::optional<cv::Mat> render_ink(const TypesetLine& line, int em) {
  const std::vector<Glyph> glyphs = shape(in_label_order(line), em);
  if (glyphs.empty()) return std::nullopt;
  cv::Rect bounds(glyphs.front().box.x, -cvRound(kAscent * em), 1,
                  cvRound((kAscent + kDescent) * em));
  for (const Glyph& glyph : glyphs) bounds |= glyph.box;
  const std::optional<Comb>& comb = line.style.comb;
  if (comb) bounds |= bounds_of(*comb, line.text.size(), em);
  cv::Mat ink = cv::Mat::zeros(bounds.size(), CV_8U);
  for (const Glyph& glyph : glyphs) {
    cv::Mat region = ink(glyph.box - bounds.tl());
    // Coverage is summed, since taking the maximum would leave a seam where letters join.
    region += glyph.coverage;
  }
  darken_hairlines(ink);
  if (line.style.joined) join_letters(glyphs, em, bounds.tl(), ink);
  if (comb)
    draw_comb(*comb, line.text.size(), em,
              ink(bounds_of(*comb, line.text.size(), em) - bounds.tl()));
  return ink;
}

}  // namespace crnn::data
