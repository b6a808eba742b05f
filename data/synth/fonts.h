#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "data/text/unicode.h"

namespace crnn {

struct Font {
  std::string file;
  int face = 0;
  /// For each wanted character that the font has, its advance in ems.
  std::unordered_map<char32_t, float> advances;

  bool covers(TextView text) const;
};

/// The scalable fonts that `names` (files, folders or installed families; none means all that are
/// installed) stand for, in a fixed order, with their coverage of `alphabet`. Throws InputError.
std::vector<Font> find_fonts(const std::vector<std::string>& names, TextView alphabet);

}  // namespace crnn
