#pragma once

#include <ostream>

#include <nlohmann/json_fwd.hpp>

#include "model/device/torch/facts.h"

namespace crnn::app {

/// Tests the CPU and each card, and gives what `crnn doctor --json` prints.
nlohmann::ordered_json examine_machine(const model::Facts& facts);

/// Prints the result of `examine_machine` as readable text.
void print_report(const nlohmann::ordered_json& report, std::ostream& out);

}  // namespace crnn::app
