#pragma once

#include "data/page/cut_line.h"
#include "data/page/page.h"
#include "data/system/log.h"
#include "data/text/names.h"
#include "model/model.h"
#include "model/page/finder/line_finder.h"
#include "model/read/reader.h"

// A page is read in two steps, so that other threads can cut the next pages meanwhile.

namespace crnn::model {

/// A page with its lines cut out. Both lists are in the order of `page.lines`.
struct CutPage : data::ScannedPage {
  std::vector<data::CutLine> cut_lines;  ///< Empty for a line that is off the page.
  /// The network's inputs. Lines that are off the page are skipped.
  std::vector<data::ScaledImage> inputs;
  std::vector<data::Page::Line>
      given_lines;  ///< An XML file's own, as they were, with their labels.
};

/// A page whose lines have their text and words.
struct ReadPage : data::ScannedPage {
  std::vector<data::Image> crops;  ///< Each line's image. Empty if off the page.

  std::vector<data::Page::Line> given_lines;
};

/// Crops the lines that the page already has, or with a `finder`, those that it finds. Throws
/// InputError.
CutPage cut_page(data::ScannedPage scanned, const LineFinder* finder, const ModelSpec& spec,
                 const Log& log);

/// Which lines keep a person's text, and are not read.
enum class TextOrigin {
  corrected,  ///< Those that were corrected in a review, or that their XML file marks as corrected.
  given,      ///< Those too that have text in their XML file.
  read        ///< None.
};

constexpr auto enum_names(TextOrigin) {
  return data::names("corrected", "given", "read");
}

/// Gives each line its text and its words. A typed text gets its words by forced alignment.
/// `decoding` replaces the reader's own.
ReadPage read_page(CutPage cut, const Reader& reader, TextOrigin origin,
                   const Decoding* decoding = nullptr);

/// The page with its lines' images, and no text.
ReadPage unread(CutPage cut);

}  // namespace crnn::model
