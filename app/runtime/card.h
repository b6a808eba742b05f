#pragma once

#include <optional>

#include "app/runtime/ranks.h"
#include "model/backends/backend.h"

namespace crnn::app {

struct ChosenCard {
  std::string device;          ///< As LibTorch names it.
  model::Precision precision;  ///< The one that it trains in fastest.
};

/// Diagnoses and tests the card for `asked`: auto, cuda or cuda:N. If it does not work, `auto`
/// logs why and gives nothing, and the others throw InputError. The tests' stand-in device replaces
/// card.cpp.
std::optional<ChosenCard> choose_card(const std::string& asked, const Ranks& ranks);

}  // namespace crnn::app
