#pragma once

#include <memory>
#include <string>

#include <ft2build.h>
#include FT_FREETYPE_H

#include "data/system/input_error.h"

namespace crnn::data {

/// An open font with a FreeType library of its own, since neither may be shared between threads.
class FontFace {
 public:
  FontFace(const std::string& file, int index) {
    FT_Library library = nullptr;
    if (FT_Init_FreeType(&library) != 0) throw std::bad_alloc();
    library_.reset(library);
    if (FT_New_Face(library, file.c_str(), index, &face_) != 0) {
      throw InputError(file + ": cannot be opened as a font", "give a .ttf, .otf or .ttc file");
    }
  }

  FT_Face get() const { return face_; }
  FT_Face operator->() const { return face_; }

 private:
  struct Close {
    void operator()(FT_Library library) const { FT_Done_FreeType(library); }
  };
  std::unique_ptr<FT_LibraryRec_, Close> library_;  // Closing it closes the face.
  FT_Face face_ = nullptr;
};

}  // namespace crnn::data
