#pragma once

#include <span>
#include <vector>

#include "data/text/unicode.h"

namespace crnn::data {

/// The limit on a text that is compared with a page's OCR output. The comparison takes time in
/// proportion to the product of their lengths.
inline constexpr std::size_t kMaxPageCharacters = 100'000;

/// Collapses each run of white space to one space, and trims both ends.
Text single_spaced(TextView text);

/// The part of a page's transcription that a line shows.
struct Passage {
  Text text;
  const char* doubt = nullptr;  ///< Why it cannot serve as a label. Null if it can.
};

/// Finds a passage for each of the `readings`, in whatever order the transcription has them. The
/// transcription may keep the page's line breaks, or be running text with hyphenated words
/// rejoined.
std::vector<Passage> align_transcription(std::span<const Text> readings, TextView transcription);

}  // namespace crnn::data
