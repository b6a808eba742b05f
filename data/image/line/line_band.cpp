#include "data/image/line/line_band.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "data/image/line/line_profiles.h"
#include "data/image/line/normalization_constants.h"

// Lengths are in thumbnail rows until `find_band` converts them to fractions of the height.

namespace crnn::data {
namespace {

using namespace normalization;
using Profile = std::array<float, kRows>;

float square(float x) {
  return x * x;
}

/// Adds `profile`, moved up by `shift`, to `sum`.
void add_shifted(const float* profile, float shift, Profile& sum) {
  const auto whole = static_cast<int>(std::floor(shift));
  const float part = shift - static_cast<float>(whole);
  for (const auto& [offset, weight] : {std::pair(whole, 1 - part), std::pair(whole + 1, part)}) {
    const int end = std::min(kRows, kRows - offset);
    for (int y = std::max(0, -offset); y < end; ++y) sum[y] += weight * profile[y + offset];
  }
}

/// The whole line's profile, once each cell is moved up by its shift.
Profile straightened(const Plane& profiles, const Series& shifts) {
  Profile sum{};
  for (int cell = 0; cell < profiles.height; ++cell)
    add_shifted(profiles.row(cell), shifts[cell], sum);
  return sum;
}

/// `base` plus the multiple of `limit`, from -1 to 1, that gives the sharpest profile.
Series sharpest(const Plane& profiles, const Series& base, const Series& limit) {
  float best_fraction = 0;
  float best_score = -1;
  for (int i = 0; i < kCandidates; ++i) {
    const float fraction = 2 * static_cast<float>(i) / (kCandidates - 1) - 1;
    const Profile sum = straightened(profiles, base + fraction * limit);
    const float sharpness = std::inner_product(sum.begin(), sum.end(), sum.begin(), kTinyWeight);
    if (const float score = sharpness * (1 - kLimitPenalty * square(fraction));
        score > best_score) {
      best_score = score;
      best_fraction = fraction;
    }
  }
  return base + best_fraction * limit;
}

/// Estimates the line's tilt and bow, and returns the vertical shift of each cell.
Series find_course(const Plane& profiles) {
  const auto cells = static_cast<float>(profiles.height);
  const float rise = std::min(kMaxRise * kRows, kMaxSlope * cells * kCellWidth);
  const float sag = std::min(kMaxBow * kRows, kMaxBowOfWidth * cells * kCellWidth);
  Series tilt(profiles.height);
  Series bow(profiles.height);
  for (int cell = 0; cell < profiles.height; ++cell) {
    const float along = (static_cast<float>(cell) + 0.5F) / cells - 0.5F;
    tilt[cell] = rise * along;
    bow[cell] = sag * (4 * square(along) - 1.0F / 3);
  }
  const std::vector<float> taps = gaussian_taps(kSearchSigma);
  Plane blurred(profiles.size());
  for (int cell = 0; cell < profiles.height; ++cell) {
    add_smoothed({profiles.row(cell), kRows}, taps, blurred.row(cell));
  }
  return sharpest(blurred, sharpest(blurred, Series(tilt.size()), tilt), bow);
}

/// Suppresses the neighbouring lines, by fading out the profile beyond the valleys on either side
/// of its central peak.
Profile without_neighbors(Profile profile) {
  const Series row(profile.data(), kRows);
  Series peaks = smoothed(row, kPeakSigma);
  for (int y = 0; y < kRows; ++y) {
    peaks[y] *= 1 - square((static_cast<float>(y) - (kRows - 1) / 2.0F) / kPeakReach);
  }
  const auto peak = static_cast<int>(std::ranges::max_element(peaks) - std::begin(peaks));
  const Series blurred = smoothed(row, kValleySigma) + kTiny;
  for (const int step : {-1, 1}) {
    float valley = blurred[peak];
    float kept = 1;
    for (int y = peak + step; y >= 0 && y < kRows; y += step) {
      valley = std::min(valley, blurred[y]);
      kept = std::min(kept, valley / blurred[y] / kValleyTolerance);
      profile[y] *= square(square(kept));
    }
  }
  for (float& weight : profile) weight += kTinyWeight;
  return profile;
}

float quantile(const Profile& profile, float fraction) {
  float remaining = fraction * std::accumulate(profile.begin(), profile.end(), 0.0F);
  float rows = 0;
  for (const float weight : profile) {
    rows += std::clamp(remaining / weight, 0.0F, 1.0F);
    remaining -= weight;
  }
  return rows;
}

struct Body {
  float middle;
  float spread;
};

Body find_body(const Plane& profiles, const Series& shifts) {
  const Profile profile = without_neighbors(straightened(profiles, shifts));
  const float top = quantile(profile, kQuantile);
  const float bottom = quantile(profile, 1 - kQuantile);
  return {(top + bottom) / 2, (bottom - top) / kDeviationsBetweenQuantiles};
}

/// One step of a mean shift, which lets the centre line follow a curve.
void bend(const Plane& profiles, Series& shifts) {
  const Body body = find_body(profiles, shifts);
  Profile window;
  Profile lever;
  for (int y = 0; y < kRows; ++y) {
    const float distance = static_cast<float>(y) + 0.5F - body.middle;
    window[y] = std::exp(-square(distance / (kBendWindow * body.spread)) / 2);
    lever[y] = window[y] * distance;
  }
  Series weights(shifts.size());
  Series moments(shifts.size());
  for (int cell = 0; cell < profiles.height; ++cell) {
    Profile profile{};
    add_shifted(profiles.row(cell), shifts[cell], profile);
    weights[cell] = std::inner_product(profile.begin(), profile.end(), window.begin(), 0.0F);
    moments[cell] = std::inner_product(profile.begin(), profile.end(), lever.begin(), 0.0F);
  }
  const float damping =
      kBendDamping * weights.sum() / static_cast<float>(weights.size()) + kTinyWeight;
  shifts += kBendGain * smoothed(moments, kSigmaAlong) / (smoothed(weights, kSigmaAlong) + damping);
}

void trim_to_ink(const Plane& ink, LineBand& band) {
  const std::vector<float> center = for_each_column(band.center, ink.width);
  const auto has_ink = [&](int x) {
    for (int y = 0; y < kRows; ++y) {
      const float distance = (static_cast<float>(y) + 0.5F) / kRows - center[x];
      if (ink.row(y)[x] > kEndInk && std::abs(distance) < kEndReach * band.spread) return true;
    }
    return false;
  };
  int first = 0;
  while (first < ink.width && !has_ink(first)) ++first;
  if (first == ink.width) return;
  int end = ink.width;
  while (!has_ink(end - 1)) --end;
  band.left = static_cast<float>(first) / static_cast<float>(ink.width);
  band.right = static_cast<float>(end) / static_cast<float>(ink.width);
}

/// Each column's density counts by its own edges, so that margins and spaces do not thin the mean.
float find_stretch(const Plane& edges, const LineBand& band) {
  const std::vector<float> center = for_each_column(band.center, edges.width);
  const float sigma = kDensitySigma * band.spread;
  Series counts(edges.width);
  for (int y = 0; y < kRows; ++y) {
    const float* row = edges.row(y);
    for (int x = 0; x < edges.width; ++x) {
      if (row[x] == 0) continue;
      const float distance = (static_cast<float>(y) + 0.5F) / kRows - center[x];
      counts[x] += row[x] * std::exp(-square(distance / sigma) / 2);
    }
  }
  const Series around = smoothed(counts, sigma * kRows);
  const float density = (counts * around).sum() / (counts.sum() + kTinyWeight);
  return std::clamp(density / kUsualDensity, 1.0F, kMaxStretch);
}

/// Moves the band of a lone character towards the whole crop. `length` is the length of the ink, in
/// image heights.
void frame_lone_character(LineBand& band, float length) {
  const float lone = std::clamp(kLoneLength - length / band.spread, 0.0F, 1.0F);
  band.center += lone * (0.5F - band.center);
  band.spread += lone * (std::max(kSpreadOfCrop, kLoneSpreadFraction * band.spread) - band.spread);
  band.stretch += lone * (1 - band.stretch);
}

}  // namespace

LineBand find_band(const Plane& ink, int version) {
  const Plane solid = solid_of(ink);
  const Plane edges = edges_of(solid);
  const Plane profiles = find_profiles(solid, edges, version);
  Series shifts = find_course(profiles);
  for (int round = 0; round < kBendRounds; ++round) bend(profiles, shifts);
  const Body body = find_body(profiles, shifts);
  LineBand band{(shifts + body.middle) / float{kRows},
                std::clamp(body.spread / kRows, kMinSpread, kMaxSpread)};
  trim_to_ink(ink, band);
  if (version >= 2) band.stretch = find_stretch(edges, band);
  const float length = (band.right - band.left) * static_cast<float>(ink.width) / kRows;
  band.spread = std::max(band.spread, kMinSpreadOfShortInk * (1 - length));
  if (version >= 2) frame_lone_character(band, length);
  return band;
}

}  // namespace crnn::data
