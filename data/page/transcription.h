#pragma once

#include <span>
#include <vector>

#include "data/text/unicode.h"

namespace crnn::data {

/// Of a text that is compared with a page's reading, which takes time by the product of the two.
inline constexpr std::size_t kMaxPageCharacters = 100'000;

/// With any white space as one space, and none at either end.
Text single_spaced(TextView text);

/// The part of a page's transcription that a line shows.
struct Passage {
  Text text;
  const char* doubt = nullptr;  ///< Why it cannot serve as a label. Null if it can.
};

/// Finds a passage for each of the `readings`, in whatever order the transcription has them. It may
/// keep the page's line breaks, or be running text with its words joined up.
std::vector<Passage> align_transcription(std::span<const Text> readings, TextView transcription);

}  // namespace crnn::data
