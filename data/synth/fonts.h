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
  /// Whether each run of letters, and each other character, is whole in some font.
  bool can_draw(TextView text) const;

  /// A font for each character of a line that can be drawn. The main font is one that has the
  /// longest word. What it lacks comes from others, as in print: many Arabic and Indic fonts have
  /// no brackets or Latin letters.
  std::vector<const Font*> choose(TextView line, Random& random) const;

  /// From now on, the main font of this `share` of the lines is one of `favourites`, and the
  /// earlier ones more often.
  void favour(std::vector<std::size_t> favourites, double share);

 private:
  const Font* pick(TextView run, Random& random) const;
  const Font* pick_main(TextView run, Random& random) const;

  std::vector<Font> fonts_;  // Sorted by family.
  std::vector<std::vector<std::size_t>> families_;
  std::vector<std::size_t> favourites_;
  double favoured_share_ = 0;
};

}  // namespace crnn::data
