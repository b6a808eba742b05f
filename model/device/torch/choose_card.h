#pragma once

#include <optional>

#include "data/system/log.h"
#include "model/backends/backend.h"
#include "model/distributed/ranks.h"

namespace crnn::model {

struct ChosenCard {
  std::string device;   ///< As LibTorch names it.
  Precision precision;  ///< The one that it trains in fastest.
};

/// Diagnoses and tests the card for `asked`: auto, cuda or cuda:N. If it does not work, `auto`
/// logs why and gives nothing, and the others throw InputError. The tests' stand-in device replaces
/// choose_card.cpp.
std::optional<ChosenCard> choose_card(const std::string& asked, const Ranks& ranks, const Log& log);

}  // namespace crnn::model
