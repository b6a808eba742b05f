#include "data/text/character_sets.h"

#include <algorithm>

#include <fmt/format.h>

#include "data/system/input_error.h"
#include "data/text/presets.h"
#include "data/text/scripts.h"
#include "data/text/strings.h"

namespace crnn::data {
namespace {

const CharsetPreset* find_preset(std::string_view name) {
  const auto presets = charset_presets();
  const auto found = std::ranges::find(presets, name, &CharsetPreset::name);
  return found == presets.end() ? nullptr : &*found;
}

bool is_small_ascii(char32_t c) {
  return c >= U'a' && c <= U'z';
}

bool looks_like_range(TextView three) {
  if (three.size() < 3 || three[1] != U'-' || three[2] <= three[0] + 1) return false;
  const auto is_small = [](char32_t c) { return to_lower({&c, 1}) == Text(1, c); };
  const char32_t low = three[0];
  const char32_t high = three[2];
  return (is_digit(low) && is_digit(high)) ||
         (is_letter(low) && is_letter(high) && is_small(low) == is_small(high) &&
          script_of_letter(low) == script_of_letter(high));
}

/// The characters that the text between two braces stands for. Empty if it is just more characters.
Text expand(TextView inside) {
  if (inside.size() > 2 && std::ranges::all_of(inside, is_small_ascii))
    return Text(preset_named(to_utf8(inside)));
  Text characters;
  for (; inside.size() >= 3 && inside[1] == U'-'; inside.remove_prefix(3)) {
    if (inside[2] < inside[0])
      throw InputError(fmt::format("the range {} runs backwards", to_utf8(inside.substr(0, 3))));
    for (char32_t c = inside[0]; c <= inside[2]; ++c) characters += c;
  }
  return inside.empty() ? characters : Text();
}

}  // namespace

TextView preset_named(std::string_view name) {
  if (const CharsetPreset* preset = find_preset(name)) return preset->characters;
  std::string known;
  for (const CharsetPreset& preset : charset_presets())
    known += fmt::format("{}{}", known.empty() ? "" : ", ", preset.name);
  throw InputError(fmt::format("there is no charset preset '{}'", name), "use one of " + known);
}

void refuse_bare_preset_names(std::string_view typed, const std::string& remedy) {
  std::string words = ascii_lower(typed);
  std::ranges::replace_if(
      words, [](char c) { return std::string_view("+,;:[]{}").find(c) != std::string_view::npos; },
      ' ');
  std::vector<std::string_view> names = split(words, ' ');
  std::erase_if(names, [](std::string_view name) {
    return name.empty() || name == "preset" || name == "presets";
  });
  if (!names.empty() && std::ranges::all_of(names, find_preset))
    throw InputError(
        fmt::format("'{}' looks like a preset, but would be taken letter by letter", typed),
        remedy);
}

CharacterSet parse_character_set(const std::string& typed) {
  const Text text = from_utf8(typed);
  CharacterSet set;
  for (TextView rest = text; !rest.empty();) {
    const std::size_t end = rest.starts_with(U'{') ? rest.find(U'}') : TextView::npos;
    if (const Text part = end == TextView::npos ? Text() : expand(rest.substr(1, end - 1));
        !part.empty()) {
      set.included += part;
      rest.remove_prefix(end + 1);
      continue;
    }
    if (looks_like_range(rest)) {
      const std::string range = to_utf8(rest.substr(0, 3));
      throw InputError(fmt::format("'{}' looks like a range, but would be three characters", range),
                       fmt::format("write {{{}}} for the range, or put the hyphen last", range));
    }
    set.listed += rest.front();
    rest.remove_prefix(1);
  }
  refuse_bare_preset_names(to_utf8(set.listed),
                           "put each preset in braces, as in {latin}{digits}; for those very "
                           "letters, change their order");
  return set;
}

}  // namespace crnn::data
