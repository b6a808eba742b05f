#pragma once

#include <map>

#include "model/evaluate/suspects.h"
#include "model/train/tasks/recognition/checked_data.h"

namespace crnn::app {

/// Something that does not stop a sample from being used, but may well be a mistake.
struct DataWarning {
  enum class Kind {
    overlap,
    conflicting_labels,
    duplicate_image,
    blank_image,
    squeezed_image,
    sliver_outline,
    baseline_outside,
    upright_image,
    only_in_validation,
    never_trained,
    rare,
    invisible,
    stray_letter,
    normalized,
    ambiguous_order,
  };

  Kind kind;
  std::string detail;
  std::size_t count = 1;   ///< How often it occurs.
  data::Place place = {};  ///< Where it first occurs. The file is empty if there is no such place.
  char32_t character = 0;  ///< The character that it is about, or 0.
};

struct CharacterUse {
  std::size_t train = 0;
  std::size_t val = 0;
  bool rendered = false;  ///< A rendered training source gives unlimited examples of it.
  data::Place first = {};
};

struct Spread {
  int least = 0;
  int median = 0;
  int most = 0;
};

struct Findings {
  std::map<char32_t, CharacterUse> characters;
  std::vector<Text> look_alike_groups;
  Spread width;
  Spread height;
  Spread scaled_width;
  Spread label_length;
  std::vector<DataWarning> warnings;                    ///< In the order of their kinds.
  std::optional<std::vector<model::Suspect>> suspects;  ///< Set only with --model.
};

/// Fewer examples than this seldom teach a character.
inline constexpr std::size_t kRareBelow = 5;

Findings examine(const model::CheckedData& data);

}  // namespace crnn::app
