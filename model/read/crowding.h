#pragma once

#include <optional>
#include <span>

#include "ctc/decode/greedy.h"
#include "data/image/line/scale.h"

// Equal neighbours need a blank frame between them, so the dots of a leader can need more frames
// than their width gives. The network then takes the frames of what stands beside them, and the
// page number is lost. Training stretches such a line until its label fits, and so does reading.

namespace crnn::model {

/// A crowded line is read again at each of these multiples of its width, until it has room.
inline constexpr double kWidenings[] = {1.4, 2};

/// Whether several equal characters follow each other as closely as CTC allows.
bool is_crowded(std::span<const ctc::Emission> emissions);

/// Returns nothing if the line would be wider than the model takes.
std::optional<data::ScaledImage> widened(const data::ScaledImage& line, double factor,
                                         const data::Preprocessing& preprocessing);

}  // namespace crnn::model
