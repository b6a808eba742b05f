#include "data/image/line_band.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include <opencv2/imgproc.hpp>

#include "data/image/gaussian.h"
#include "data/image/normalization_constants.h"

// A profile is a weight for each row. Lengths are in the thumbnail's rows until the end.

namespace crnn::data {
namespace {

using namespace normalization;
using Profile = std::array<float, kRows>;

float square(float x) {
  return x * x;
}

/// [cells, kRows]: the strokes' left and right edges. Unlike the ink itself, they do not depend on
/// a stroke's weight, and rules, underlines and Devanagari's headline have none.
cv::Mat1f edge_profiles(const cv::Mat1f& ink) {
  const int width = ink.cols;
  cv::Mat1f profiles(width / kCellWidth, kRows);
  std::vector<float> solid(width + 1);
  for (int y = 0; y < kRows; ++y) {
    const float* row = ink[y];
    for (int x = 0; x < width; ++x) {
      solid[x + 1] = std::min(std::max((row[x] - kSolidFrom) / kSolidRange, 0.0F), 1.0F);
    }
    for (int cell = 0, x = 0; cell < profiles.rows; ++cell) {
      float edges = 0;
      for (int i = 0; i < kCellWidth; ++i, ++x) edges += std::abs(solid[x + 1] - solid[x]);
      profiles(cell, y) = edges;
    }
  }
  return profiles;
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
Profile straightened(const cv::Mat1f& profiles, const cv::Mat1f& shifts) {
  Profile sum{};
  for (int cell = 0; cell < profiles.rows; ++cell) add_shifted(profiles[cell], shifts(cell), sum);
  return sum;
}

/// `base` plus the multiple of `limit`, from -1 to 1, that gives the sharpest profile.
cv::Mat1f sharpest(const cv::Mat1f& profiles, const cv::Mat1f& base, const cv::Mat1f& limit) {
  cv::Mat1f shifts = base.clone();
  float best_share = 0;
  float best_score = -1;
  for (int i = 0; i < kCandidates; ++i) {
    const float share = 2 * static_cast<float>(i) / (kCandidates - 1) - 1;
    for (int cell = 0; cell < base.cols; ++cell) shifts(cell) = base(cell) + share * limit(cell);
    const Profile sum = straightened(profiles, shifts);
    const float sharpness = std::inner_product(sum.begin(), sum.end(), sum.begin(), kTinyWeight);
    if (const float score = sharpness * (1 - kLimitPenalty * square(share)); score > best_score) {
      best_score = score;
      best_share = share;
    }
  }
  return base + best_share * limit;
}

/// [1, cells]: the shifts along the line's tilt and bow.
cv::Mat1f find_course(const cv::Mat1f& profiles) {
  const auto cells = static_cast<float>(profiles.rows);
  const float rise = std::min(kMaxRise * kRows, kMaxSlope * cells * kCellWidth);
  const float sag = std::min(kMaxBow * kRows, kMaxBowOfWidth * cells * kCellWidth);
  cv::Mat1f tilt(1, profiles.rows);
  cv::Mat1f bow(1, profiles.rows);
  for (int cell = 0; cell < profiles.rows; ++cell) {
    const float along = (static_cast<float>(cell) + 0.5F) / cells - 0.5F;
    tilt(cell) = rise * along;
    bow(cell) = sag * (4 * square(along) - 1.0F / 3);
  }
  const cv::Mat1f smoothed = smooth_rows(profiles, kSearchSigma);
  return sharpest(smoothed, sharpest(smoothed, cv::Mat1f::zeros(tilt.size()), tilt), bow);
}

/// Fades out what lies beyond the valleys on either side of the central peak: the neighbours.
Profile without_neighbors(Profile profile) {
  const cv::Mat1f row(1, kRows, profile.data());
  cv::Mat1f peaks = smooth_rows(row, kPeakSigma);
  for (int y = 0; y < kRows; ++y) {
    peaks(y) *= 1 - square((static_cast<float>(y) - (kRows - 1) / 2.0F) / kPeakReach);
  }
  const auto peak = static_cast<int>(std::max_element(peaks[0], peaks[0] + kRows) - peaks[0]);
  const cv::Mat1f smoothed = smooth_rows(row, kValleySigma) + kTiny;
  for (const int step : {-1, 1}) {
    float valley = smoothed(peak);
    float kept = 1;
    for (int y = peak + step; y >= 0 && y < kRows; y += step) {
      valley = std::min(valley, smoothed(y));
      kept = std::min(kept, valley / smoothed(y) / kValleyTolerance);
      profile[y] *= square(square(kept));
    }
  }
  for (float& weight : profile) weight += kTinyWeight;
  return profile;
}

float quantile(const Profile& profile, float share) {
  float remaining = share * std::accumulate(profile.begin(), profile.end(), 0.0F);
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

Body find_body(const cv::Mat1f& profiles, const cv::Mat1f& shifts) {
  const Profile profile = without_neighbors(straightened(profiles, shifts));
  const float top = quantile(profile, kQuantile);
  const float bottom = quantile(profile, 1 - kQuantile);
  return {(top + bottom) / 2, (bottom - top) / kDeviationsBetweenQuantiles};
}

/// One step of a mean shift, which lets the centre line follow a curve.
void bend(const cv::Mat1f& profiles, cv::Mat1f& shifts) {
  const Body body = find_body(profiles, shifts);
  Profile window;
  Profile lever;
  for (int y = 0; y < kRows; ++y) {
    const float distance = static_cast<float>(y) + 0.5F - body.middle;
    window[y] = std::exp(-square(distance / (kBendWindow * body.spread)) / 2);
    lever[y] = window[y] * distance;
  }
  cv::Mat1f weights(shifts.size());
  cv::Mat1f moments(shifts.size());
  for (int cell = 0; cell < profiles.rows; ++cell) {
    Profile profile{};
    add_shifted(profiles[cell], shifts(cell), profile);
    weights(cell) = std::inner_product(profile.begin(), profile.end(), window.begin(), 0.0F);
    moments(cell) = std::inner_product(profile.begin(), profile.end(), lever.begin(), 0.0F);
  }
  const double damping =
      kBendDamping * sum_of(weights) / static_cast<float>(weights.cols) + kTinyWeight;
  shifts +=
      kBendGain * smooth_rows(moments, kSigmaAlong) / (smooth_rows(weights, kSigmaAlong) + damping);
}

void trim_to_ink(const cv::Mat1f& ink, LineBand& band) {
  cv::Mat1f center;
  cv::resize(band.center, center, {ink.cols, 1});
  const auto has_ink = [&](int x) {
    for (int y = 0; y < kRows; ++y) {
      const float distance = (static_cast<float>(y) + 0.5F) / kRows - center(x);
      if (ink(y, x) > kEndInk && std::abs(distance) < kEndReach * band.spread) return true;
    }
    return false;
  };
  int first = 0;
  while (first < ink.cols && !has_ink(first)) ++first;
  if (first == ink.cols) return;
  int end = ink.cols;
  while (!has_ink(end - 1)) --end;
  band.left = static_cast<float>(first) / static_cast<float>(ink.cols);
  band.right = static_cast<float>(end) / static_cast<float>(ink.cols);
}

}  // namespace

LineBand find_band(const cv::Mat1f& ink) {
  const cv::Mat1f profiles = edge_profiles(ink);
  cv::Mat1f shifts = find_course(profiles);
  for (int round = 0; round < kBendRounds; ++round) bend(profiles, shifts);
  const Body body = find_body(profiles, shifts);
  LineBand band{(shifts + body.middle) / kRows,
                std::clamp(body.spread / kRows, kMinSpread, kMaxSpread)};
  trim_to_ink(ink, band);
  const float length = (band.right - band.left) * static_cast<float>(ink.cols) / kRows;
  band.spread = std::max(band.spread, kMinSpreadOfShortInk * (1 - length));
  return band;
}

}  // namespace crnn::data
