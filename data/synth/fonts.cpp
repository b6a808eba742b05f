#include "data/synth/fonts.h"

#include <algorithm>
#include <filesystem>
#include <set>
#include <tuple>

#include <fmt/format.h>
#include <fontconfig/fontconfig.h>

#include "data/synth/font_face.h"
#include "data/system/folders.h"
#include "data/text/text_file.h"

namespace crnn::data {
namespace fs = std::filesystem;
namespace {

using Faces = std::set<std::pair<std::string, int>>;  // File, and index within it.

/// An empty `family` matches every font.
Faces installed_faces(const std::string& family) {
  const std::unique_ptr<FcPattern, decltype(&FcPatternDestroy)> pattern(FcPatternCreate(),
                                                                        FcPatternDestroy);
  FcPatternAddBool(pattern.get(), FC_OUTLINE, FcTrue);
  FcPatternAddBool(pattern.get(), FC_VARIABLE, FcFalse);
  if (!family.empty()) {
    FcPatternAddString(pattern.get(), FC_FAMILY, reinterpret_cast<const FcChar8*>(family.c_str()));
  }
  const std::unique_ptr<FcObjectSet, decltype(&FcObjectSetDestroy)> wanted(
      FcObjectSetBuild(FC_FILE, FC_INDEX, nullptr), FcObjectSetDestroy);
  const std::unique_ptr<FcFontSet, decltype(&FcFontSetDestroy)> found(
      FcFontList(nullptr, pattern.get(), wanted.get()), FcFontSetDestroy);
  Faces faces;
  for (int i = 0; found && i < found->nfont; ++i) {
    FcChar8* file = nullptr;
    int index = 0;
    FcPatternGetInteger(found->fonts[i], FC_INDEX, 0, &index);
    if (FcPatternGetString(found->fonts[i], FC_FILE, 0, &file) == FcResultMatch) {
      faces.emplace(reinterpret_cast<const char*>(file), index);
    }
  }
  return faces;
}

Faces faces_named(const std::string& name) {
  std::error_code error;
  if (fs::is_regular_file(name, error)) return {{name, 0}};
  if (!fs::is_directory(name, error)) return installed_faces(name);
  Faces faces;
  for (const FolderIndex& folder : index_folders(name)) {
    for (const std::string& file : folder.names) {
      if (has_extension(file, {".ttf", ".otf", ".ttc"})) faces.emplace(folder.path / file, 0);
    }
  }
  return faces;
}

/// Loads the font's metrics for the characters of `alphabet`. A character with an empty outline
/// counts as missing, since it would be in the label but not in the image.
Font measure(const std::string& file, int index, TextView alphabet) {
  const FontFace face(file, index);
  Font font{file, index, face->family_name != nullptr ? face->family_name : file, {}};
  if (!FT_IS_SCALABLE(face.get())) return font;
  for (const char32_t c : alphabet) {
    const FT_UInt glyph = FT_Get_Char_Index(face.get(), c);
    if (is_ignorable(c)) {
      font.glyphs[c] = {};
    } else if (glyph != 0 && FT_Load_Glyph(face.get(), glyph, FT_LOAD_NO_SCALE) == 0 &&
               (face->glyph->outline.n_points > 0 || is_space(c))) {
      const FT_Glyph_Metrics& metrics = face->glyph->metrics;
      const auto em = static_cast<float>(face->units_per_EM);
      font.glyphs[c] = {static_cast<float>(metrics.horiAdvance) / em,
                        static_cast<float>(metrics.horiBearingY) / em};
    }
  }
  return font;
}

/// Takes a run that must be drawn in one font off the front of `text`: consecutive letters, or a
/// character with its marks.
TextView take_run(TextView& text) {
  std::size_t length = 1;
  while (length < text.size() && (is_mark(text[length]) || is_ignorable(text[length]) ||
                                  (is_letter(text.front()) && is_letter(text[length])))) {
    ++length;
  }
  const TextView run = text.substr(0, length);
  text.remove_prefix(length);
  return run;
}

}  // namespace

bool Font::covers(TextView text) const {
  return std::ranges::all_of(text, [&](char32_t c) { return glyphs.contains(c); });
}

FontSet::FontSet(const std::vector<std::string>& names, TextView alphabet) {
  Faces faces = names.empty() ? installed_faces("") : Faces();
  for (const std::string& name : names) {
    Faces named = faces_named(name);
    if (named.empty()) {
      throw InputError(fmt::format("found no font for '{}'", name),
                       "give a font file, a folder of them, or an installed family's name");
    }
    faces.merge(named);
  }
  for (const auto& [file, index] : faces) {
    Font font = measure(file, index, alphabet);
    const auto has_ink = [](const auto& entry) { return !is_invisible(entry.first); };
    if (std::ranges::any_of(font.glyphs, has_ink)) fonts_.push_back(std::move(font));
  }
  // Sorting by name and not by path makes a seed give the same lines wherever the fonts are kept.
  std::ranges::stable_sort(fonts_, {}, [](const Font& font) {
    return std::tuple(font.family, fs::path(font.file).filename().string(), font.face);
  });
  for (std::size_t i = 0; i < fonts_.size(); ++i) {
    if (i == 0 || fonts_[i].family != fonts_[i - 1].family) families_.emplace_back();
    families_.back().push_back(i);
  }
}

bool FontSet::can_draw(TextView text) const {
  while (!text.empty()) {
    const TextView run = take_run(text);
    if (std::ranges::none_of(fonts_, [&](const Font& font) { return font.covers(run); })) {
      return false;
    }
  }
  return true;
}

/// Picks a family first and then a style, so that a family with seventy weights does not crowd out
/// the rest.
const Font* FontSet::pick(TextView run, Random& random) const {
  const std::uint64_t order = random.next();
  std::vector<const Font*> styles;
  for (std::size_t i = 0; styles.empty() && i < families_.size(); ++i) {
    for (const std::size_t font : families_[shuffled(i, families_.size(), order)]) {
      if (fonts_[font].covers(run)) styles.push_back(&fonts_[font]);
    }
  }
  return random.pick(styles);
}

void FontSet::favour(std::vector<std::size_t> favourites, double fraction) {
  favourites_ = std::move(favourites);
  favoured_fraction_ = fraction;
}

const Font* FontSet::pick_main(TextView run, Random& random) const {
  constexpr double kChanceOfEach = 0.3;
  if (!favourites_.empty() && random.chance(favoured_fraction_)) {
    for (const std::size_t i : favourites_) {
      if (fonts_[i].covers(run) && random.chance(kChanceOfEach)) return &fonts_[i];
    }
  }
  return pick(run, random);
}

std::vector<const Font*> FontSet::choose(TextView line, Random& random) const {
  std::vector<TextView> runs;
  while (!line.empty()) runs.push_back(take_run(line));
  const TextView longest = std::ranges::max(
      runs, {}, [](TextView run) { return std::pair(is_letter(run.front()), run.size()); });
  std::vector<const Font*> in_use = {pick_main(longest, random)};
  std::vector<const Font*> chosen;
  for (const TextView run : runs) {
    auto font = std::ranges::find_if(in_use, [&](const Font* each) { return each->covers(run); });
    if (font == in_use.end()) font = in_use.insert(font, pick(run, random));
    chosen.insert(chosen.end(), run.size(), *font);
  }
  return chosen;
}

}  // namespace crnn::data
