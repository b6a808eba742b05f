#pragma once

#include <optional>

#include "data/system/log.h"
#include "model/backends/backend.h"
#include "model/distributed/ranks.h"

namespace crnn::model {

struct ChosenCard {
  std::string device;   ///< As LibTorch names it.
  Precision precision;  ///< The precision in which this card trains fastest.
};

/// Diagnoses and tests the card that `asked` selects: auto, cuda or cuda:N. If the card does not
/// work, `auto` logs why and returns nothing, and the other two throw InputError. The tests'
/// stand-in device replaces choose_card.cpp.
std::optional<ChosenCard> choose_card(const std::string& asked, const Ranks& ranks, const Log& log);

}  // namespace crnn::model
