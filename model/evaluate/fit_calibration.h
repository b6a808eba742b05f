#pragma once

#include <span>

#include "model/calibration.h"
#include "model/evaluate/evaluate.h"

namespace crnn::model {

/// With few lines it stays near the network's own confidence.
Calibration fit_calibration(std::span<const ScoredLine> lines);

/// The expected calibration error: the mean gap between the confidence and the share of right
/// lines, in five bins of equal size. Without a `calibration` it is that of the network's
/// confidence.
double calibration_error(std::span<const ScoredLine> lines,
                         const std::optional<Calibration>& calibration);

/// The same for a fit to these very lines: each fifth is judged by a fit to the others.
double cross_validated_calibration_error(std::span<const ScoredLine> lines);

}  // namespace crnn::model
