#pragma once

#include <optional>

#include "data/text/names.h"

namespace crnn::model {

enum class OptimizerKind { muon, adam, adadelta };

constexpr auto enum_names(OptimizerKind) {
  return data::names("muon", "adam", "adadelta");
}

struct OptimizerOptions {
  OptimizerKind kind = OptimizerKind::muon;
  std::optional<double> lr;
  double beta1 = 0.9;
  double beta2 = 0.99;
  double rho = 0.95;
  double eps = 1e-8;
  std::optional<double> weight_decay;
  double clip = 5;
  /// The fraction of `lr` at which Muon moves the hidden matrices.
  std::optional<double> muon_fraction = {};
};

}  // namespace crnn::model
