#include "data/synth/render.h"

#include <cmath>
#include <span>
#include <vector>

#include <opencv2/core.hpp>
#include <raqm.h>

#include "data/synth/font_face.h"

namespace crnn {
namespace {

constexpr double kAscent = 0.78;  // In ems.
constexpr double kDescent = 0.22;
constexpr int kLoadFlags = FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP;

struct Glyph {
  cv::Mat coverage;
  cv::Rect box;  ///< Relative to the start of the baseline, y downwards.
};

int to_pixels(long sixty_fourths) {
  return static_cast<int>(std::lround(static_cast<double>(sixty_fourths) / 64));
}

std::vector<Glyph> shape(TextView text, const Font& font, int em, bool right_to_left) {
  const auto require = [&](bool succeeded) {
    if (!succeeded) throw std::runtime_error(font.file + ": cannot draw '" + to_utf8(text) + "'");
  };
  const FontFace face(font.file, font.face);
  const std::unique_ptr<raqm_t, decltype(&raqm_destroy)> layout(raqm_create(), raqm_destroy);
  const std::vector<std::uint32_t> code_points(text.begin(), text.end());
  require(layout && FT_Set_Pixel_Sizes(face.get(), 0, em) == 0 &&
          raqm_set_text(layout.get(), code_points.data(), code_points.size()) &&
          raqm_set_freetype_face(layout.get(), face.get()) &&
          raqm_set_freetype_load_flags(layout.get(), kLoadFlags) &&
          raqm_set_par_direction(layout.get(),
                                 right_to_left ? RAQM_DIRECTION_RTL : RAQM_DIRECTION_LTR) &&
          raqm_layout(layout.get()));

  std::size_t count = 0;
  const raqm_glyph_t* shaped = raqm_get_glyphs(layout.get(), &count);
  std::vector<Glyph> glyphs;
  long pen = 0;
  for (const raqm_glyph_t& glyph : std::span(shaped, count)) {
    require(FT_Load_Glyph(face.get(), glyph.index, kLoadFlags | FT_LOAD_RENDER) == 0);
    const FT_Bitmap& bitmap = face->glyph->bitmap;
    const cv::Rect box(to_pixels(pen + glyph.x_offset) + face->glyph->bitmap_left,
                       -to_pixels(glyph.y_offset) - face->glyph->bitmap_top,
                       static_cast<int>(bitmap.width), static_cast<int>(bitmap.rows));
    if (!box.empty()) {
      glyphs.push_back({cv::Mat(box.size(), CV_8U, bitmap.buffer, bitmap.pitch).clone(), box});
    }
    pen += glyph.x_advance;
  }
  return glyphs;
}

}  // namespace

cv::Mat render_ink(TextView text, const Font& font, int em, bool right_to_left) {
  const std::vector<Glyph> glyphs = shape(text, font, em, right_to_left);
  cv::Rect bounds(glyphs.empty() ? 0 : glyphs.front().box.x, -cvRound(kAscent * em), 1,
                  cvRound((kAscent + kDescent) * em));
  for (const Glyph& glyph : glyphs) bounds |= glyph.box;
  cv::Mat ink = cv::Mat::zeros(bounds.size(), CV_8U);
  for (const Glyph& glyph : glyphs) {
    cv::Mat region = ink(glyph.box - bounds.tl());
    cv::max(region, glyph.coverage, region);
  }
  return ink;
}

}  // namespace crnn
