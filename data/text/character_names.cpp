#include "data/text/character_names.h"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include "data/text/unicode.h"

namespace crnn::data {

std::string describe(char32_t c) {
  constexpr int kLongestName = 128;
  std::string name(kLongestName, '\0');
  UErrorCode status = U_ZERO_ERROR;
  name.resize(u_charName(static_cast<UChar32>(c), U_EXTENDED_CHAR_NAME, name.data(), kLongestName,
                         &status));
  return is_invisible(c) || is_mark(c) ? fmt::format("{} ({})", name, quoted(c))
                                       : fmt::format("{} {}", quoted(c), name);
}

}  // namespace crnn::data
