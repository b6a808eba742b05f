#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "data/system/random.h"
#include "data/text/unicode.h"

namespace crnn::data {

/// In ems.
struct GlyphMetrics {
  float advance = 0;
  float top = 0;  ///< Above the baseline.
};

struct Font {
  std::string file;
  int face = 0;
  std::string family;
  /// For each wanted character that the font can draw.
  std::unordered_map<char32_t, GlyphMetrics> glyphs;

  bool covers(TextView text) const;
};

/// The fonts that rendered lines may use.
class FontSet {
 public:
  /// `names` are files, folders or installed families; none means all that are installed. Only the
  /// characters of `alphabet` are ever asked for. Throws InputError.
  FontSet(const std::vector<std::string>& names, TextView alphabet);

  std::size_t size() const { return fonts_.size(); }
  const Font& operator[](std::size_t i) const { return fonts_[i]; }
  /// Whether each run of letters, and each other character, is covered by a single font.
  bool can_draw(TextView text) const;

  /// Chooses a font for each character of `line`, for which `can_draw` must hold. The main font is
  /// one that covers the longest word. Characters that it lacks come from other fonts, as in print:
  /// many Arabic and Indic fonts have no brackets or Latin letters.
  std::vector<const Font*> choose(TextView line, Random& random) const;

  /// Makes this `fraction` of the lines take their main font from `favourites`. Fonts earlier in
  /// the list are picked more often.
  void favour(std::vector<std::size_t> favourites, double fraction);

 private:
  const Font* pick(TextView run, Random& random) const;
  const Font* pick_main(TextView run, Random& random) const;

  std::vector<Font> fonts_;  // Sorted by family.
  std::vector<std::vector<std::size_t>> families_;
  std::vector<std::size_t> favourites_;
  double favoured_fraction_ = 0;
};

}  // namespace crnn::data
