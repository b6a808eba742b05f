#include "data/synth/fonts.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <set>

#include <fontconfig/fontconfig.h>

#include "data/sources/discover.h"
#include "data/synth/font_face.h"
#include "data/text/names.h"
#include "data/text/text_file.h"

#include FT_ADVANCES_H

namespace crnn {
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
  constexpr auto kExtensions = names(".ttf", ".otf", ".ttc");
  Faces faces;
  for (const Folder& folder : walk_folders(name)) {
    for (const fs::path& file : folder.files) {
      if (std::ranges::count(kExtensions, ascii_lower(file.extension().string())) > 0) {
        faces.emplace(file.string(), 0);
      }
    }
  }
  return faces;
}

Font measure(const std::string& file, int index, TextView alphabet) {
  const FontFace face(file, index);
  Font font{file, index, {}};
  if (!FT_IS_SCALABLE(face.get())) return font;
  for (const char32_t c : alphabet) {
    const FT_UInt glyph = FT_Get_Char_Index(face.get(), c);
    FT_Fixed advance = 0;
    if (glyph != 0 && FT_Get_Advance(face.get(), glyph, FT_LOAD_NO_SCALE, &advance) == 0) {
      font.advances[c] = static_cast<float>(advance) / static_cast<float>(face->units_per_EM);
    }
  }
  return font;
}

}  // namespace

bool Font::covers(TextView text) const {
  return std::ranges::all_of(text, [&](char32_t c) { return advances.contains(c); });
}

std::vector<Font> find_fonts(const std::vector<std::string>& names, TextView alphabet) {
  Faces faces = names.empty() ? installed_faces("") : Faces();
  for (const std::string& name : names) {
    Faces named = faces_named(name);
    if (named.empty()) {
      throw InputError(std::format("found no font for '{}'", name),
                       "give a font file, a folder of them, or an installed family's name");
    }
    faces.merge(named);
  }
  std::vector<Font> fonts;
  for (const auto& [file, index] : faces) fonts.push_back(measure(file, index, alphabet));
  return fonts;
}

}  // namespace crnn
