#pragma once

#include <span>

#include "model/calibration.h"
#include "model/evaluate/evaluate.h"

namespace crnn::model {

/// Fits a calibration to the lines. With few lines, a prior keeps the result close to the network's
/// own confidence.
Calibration fit_calibration(std::span<const ScoredLine> lines);

/// The expected calibration error: the mean gap between the confidence and the fraction of lines
/// that are read exactly, over five bins of equal size. If `calibration` is unset, this measures
/// the network's raw confidence.
double calibration_error(std::span<const ScoredLine> lines,
                         const std::optional<Calibration>& calibration);

/// The expected calibration error of `fit_calibration` on these lines, estimated by five-fold
/// cross-validation.
double cross_validated_calibration_error(std::span<const ScoredLine> lines);

}  // namespace crnn::model
