#pragma once

#include "data/image/resize.h"

// Measures how much of the letters lies in each row of a thumbnail. A profile is a horizontal
// projection: one weight for each row.

namespace crnn::data {

/// The ink with its faint parts dropped and the rest made full.
Plane solid_of(Plane ink);

/// The strokes' left and right edges. Unlike ink, they do not depend on stroke weight, and rules,
/// underlines and Devanagari's headline add nothing to them.
Plane edges_of(const Plane& solid);

/// Returns [cells, kRows]: the profile of the letters' edges in each cell.
Plane find_profiles(const Plane& solid, const Plane& edges, int version);

}  // namespace crnn::data
