#include "data/image/line/line_profiles.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "data/image/line/morphology.h"
#include "data/image/line/normalization_constants.h"
#include "data/image/line/series.h"

namespace crnn::data {
namespace {

using namespace normalization;

/// Returns [cells, kRows]: each cell's profile.
Plane profiles_of(const Plane& plane) {
  Plane profiles({kRows, plane.width / kCellWidth});
  for (int y = 0; y < kRows; ++y) {
    const float* first = plane.row(y);
    for (int cell = 0; cell < profiles.height; ++cell, first += kCellWidth) {
      profiles.row(cell)[y] = std::accumulate(first, first + kCellWidth, 0.0F);
    }
  }
  return profiles;
}

/// Returns [cells, kRows]: from 0 to 1, whether a horizontal stroke runs through the whole cell.
Plane find_struck_rows(const Plane& solid) {
  Plane struck = profiles_of(solid);
  for (float& cover : struck.samples) {
    cover = std::clamp((cover / kCellWidth - kStruckFrom) / kStruckRange, 0.0F, 1.0F);
  }
  return struck;
}

/// A stroke through the letters hides their edges, and would part the line in two. A morphological
/// closing gives its rows the edges that go on above and below it, which an underline lacks.
void bridge_strokes(Plane& profiles, const Plane& struck) {
  const Plane bridged = closed(profiles, 1, kStruckRows);
  for (std::size_t i = 0; i < struck.samples.size(); ++i) {
    profiles.samples[i] += struck.samples[i] * (bridged.samples[i] - profiles.samples[i]);
  }
}

/// The sides of a box have edges in every row, and would make a short value in it seem as high as
/// the box. The stems of tightly cropped capitals look the same, but have no rule along them.
Plane without_box_sides(Plane edges, const Plane& solid, const Plane& struck) {
  float ruled = 0;
  for (int cell = 0; cell < struck.height; ++cell) {
    ruled += *std::max_element(struck.row(cell), struck.row(cell + 1));
  }
  const float fading =
      (1 - kSideWeight) *
      std::clamp((ruled / static_cast<float>(struck.height) - kRuledFrom) / kRuledRange, 0.0F,
                 1.0F);
  const Plane near = dilated(solid, 1, kSideColumns);
  Series weights(edges.width);
  for (int y = 0; y < kRows; ++y) weights += Series(near.row(y), weights.size());
  for (float& weight : weights) {
    weight = 1 - fading * std::clamp((weight / kRows - kSideFrom) / kSideRange, 0.0F, 1.0F);
  }
  for (int y = 0; y < kRows; ++y) {
    std::transform(edges.row(y), edges.row(y + 1), std::begin(weights), edges.row(y),
                   std::multiplies());
  }
  return edges;
}

/// A long dot leader has more edges than the words beside it, and would be taken for the letters.
void fade_dots(Plane& profiles) {
  Series heights(profiles.height);
  for (int cell = 0; cell < profiles.height; ++cell) {
    const Series profile(profiles.row(cell), kRows);
    // The number of rows over which the edges are spread.
    const float rows = profile.sum() * profile.sum() / ((profile * profile).sum() + kTiny);
    heights[cell] = std::min(rows, kLetterRows);
  }
  heights /= heights.max() + kTiny;
  for (int cell = 0; cell < profiles.height; ++cell) {
    const float weight = std::clamp((heights[cell] - kDotsBelow) / kDotsRange, 0.0F, 1.0F);
    for (float& edges : std::span(profiles.row(cell), kRows)) edges *= weight;
  }
}

}  // namespace

Plane solid_of(Plane ink) {
  for (float& pixel : ink.samples) {
    pixel = std::min(std::max((pixel - kSolidFrom) / kSolidRange, 0.0F), 1.0F);
  }
  return ink;
}

Plane edges_of(const Plane& solid) {
  Plane edges(solid.size());
  for (int y = 0; y < kRows; ++y) {
    std::adjacent_difference(solid.row(y), solid.row(y + 1), edges.row(y),
                             [](float a, float b) { return std::abs(a - b); });
  }
  return edges;
}

Plane find_profiles(const Plane& solid, const Plane& edges, int version) {
  if (version < 2) return profiles_of(edges);
  const Plane struck = find_struck_rows(solid);
  Plane profiles = profiles_of(without_box_sides(edges, solid, struck));
  bridge_strokes(profiles, struck);
  fade_dots(profiles);
  return profiles;
}

}  // namespace crnn::data
