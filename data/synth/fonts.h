#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "data/base/random.h"
#include "data/text/unicode.h"

namespace crnn::data {

struct Font {
  std::string file;
  int face = 0;
  std::string family;
  /// For each wanted character that the font can draw, its advance in ems.
  std::unordered_map<char32_t, float> advances;

  bool covers(TextView text) const;
};

/// The fonts that rendered lines may use.
class FontSet {
 public:
  /// `names` are files, folders or installed families; none means all that are installed. Only the
  /// characters of `alphabet` are ever asked for. Throws InputError.
  FontSet(const std::vector<std::string>& names, TextView alphabet);

  std::size_t size() const { return fonts_.size(); }
  /// Whether each run of letters, and each other character, is whole in some font.
  bool can_draw(TextView text) const;

  /// A font for each character of a line that can be drawn. The main font is one that has the
  /// longest word. What it lacks comes from others, as in print: many Arabic and Indic fonts have
  /// no brackets or Latin letters.
  std::vector<const Font*> choose(TextView line, Random& random) const;

 private:
  const Font* pick(TextView run, Random& random) const;

  std::vector<Font> fonts_;  // Sorted by family.
};

}  // namespace crnn::data
