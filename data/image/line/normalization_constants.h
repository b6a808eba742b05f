#pragma once

// The numbers of line normalisation. Saved models depend on them, so a change needs a new
// kNormalizationVersion. The ONNX export reads them here, and model/easyocr/network.py repeats
// them.

namespace crnn::data::normalization {

// The line is measured on a thumbnail of kRows rows, divided into cells kCellWidth columns wide.
inline constexpr int kRows = 48;
inline constexpr int kCellWidth = 24;
/// The sigma, in cells, of the Gaussian that smooths the ink level and the centre line.
inline constexpr float kSigmaAlong = 3;

/// The weight of the top and bottom rows' tone in deciding the polarity, relative to the skewness.
inline constexpr float kFirstBorderWeight = 0.5;
// From version 2: the weights of that tone, of the skewness within rows, and of the variance within
// the top and bottom rows.
inline constexpr float kBorderWeight = 1.5;
inline constexpr float kRowSkewWeight = 4;
inline constexpr float kTightCropWeight = 0.5;
/// The paper's tone is estimated by taking the brightest pixel of each square block, and applying a
/// morphological closing that is kClosingBlocks wide.
inline constexpr int kBlockSize = 4;
inline constexpr int kClosingBlocks = 5;
/// From version 2: the narrow closing mistakes a very heavy stroke for paper. A wider closing is
/// blended in once the ratio of their tones (narrow / wide) falls below kHeavyFrom, and replaces it
/// entirely at kHeavyFrom - kHeavyRange.
inline constexpr int kWideClosingBlocks = 9;
inline constexpr float kHeavyFrom = 0.6;
inline constexpr float kHeavyRange = 0.2;
/// Added to the paper's tone before dividing by it, so that black paper does not divide by zero.
inline constexpr float kPaperOffset = 8;
/// A cell's ink level is at least kMinLevel, and at least the fraction kMinLevelFraction of the
/// whole line's level, so that paper grain is not amplified into ink.
inline constexpr float kMinLevel = 0.04;
inline constexpr float kMinLevelFraction = 0.6;
/// The ink level is a weighted mean, and the centres of strokes are darker than it by this factor.
inline constexpr float kCoreGain = 1.1;

/// Before edges are counted, ink values in this range are stretched to run from 0 to 1.
inline constexpr float kSolidFrom = 0.25;
inline constexpr float kSolidRange = 0.35;
/// From version 2: a row of a cell starts to count as a stroke through the letters when ink covers
/// kStruckFrom of it, and does so fully at kStruckRange more. The stroke is under kStruckRows high.
inline constexpr float kStruckFrom = 0.75;
inline constexpr float kStruckRange = 0.2;
inline constexpr int kStruckRows = 9;
/// From version 2: a column starts to count as the side of a box when kSideFrom of its rows have
/// ink within kSideColumns around it. At kSideRange more, its edges have only the weight
/// kSideWeight.
inline constexpr float kSideFrom = 0.7;
inline constexpr float kSideRange = 0.15;
inline constexpr int kSideColumns = 5;
inline constexpr float kSideWeight = 0.05;
/// That starts to apply when kRuledFrom of the cells have a horizontal stroke, and does so fully at
/// kRuledRange more.
inline constexpr float kRuledFrom = 0.4;
inline constexpr float kRuledRange = 0.2;
/// From version 2: a cell holds only dots if its edges are under kDotsBelow of the highest cell's
/// in height, and has its full weight at kDotsRange more. A greater height than kLetterRows counts
/// as kLetterRows.
inline constexpr float kDotsBelow = 0.5;
inline constexpr float kDotsRange = 0.3;
inline constexpr float kLetterRows = 12;

// The tilt, and then the bow, is chosen from kCandidates evenly spaced values between minus and
// plus its limit.
inline constexpr int kCandidates = 21;
inline constexpr float kMaxSlope = 0.09;  ///< About 5 degrees.
inline constexpr float kMaxRise = 0.9;    ///< From end to end, in heights.
inline constexpr float kMaxBowOfWidth = 0.04;
inline constexpr float kMaxBow = 0.5;  ///< From the middle to the ends, in heights.
/// The sharpness score is reduced by this fraction at the limit of tilt or bow, which favours a
/// level line.
inline constexpr float kLimitPenalty = 0.03;

// The sigmas, in rows, of the Gaussians that smooth a profile.
inline constexpr float kSearchSigma = 1;
inline constexpr float kValleySigma = 2;
inline constexpr float kPeakSigma = 3;
/// A peak's weight falls with its distance from the middle row, and reaches zero at this many rows.
inline constexpr float kPeakReach = 30;
/// Past a valley, the profile may rise by a tenth before it is taken for a neighbouring line.
inline constexpr float kValleyTolerance = 0.9;

/// The spread is a robust standard deviation: the distance between the kQuantile and 1 - kQuantile
/// quantiles, divided by that distance in a standard normal distribution.
inline constexpr float kQuantile = 0.2;
inline constexpr float kDeviationsBetweenQuantiles = 1.68;
// The limits of the spread, in image heights. Ink that is much shorter than the height, such as a
// colon, has a higher minimum, so that it is hardly enlarged.
inline constexpr float kMinSpread = 0.05;
inline constexpr float kMinSpreadOfShortInk = 0.18;
inline constexpr float kMaxSpread = 0.3;

/// From version 2: ink shorter than this many spreads starts to be treated as a lone character, and
/// is fully so at one spread less. Only its size and place in the crop tell `o` from `O`, and `,`
/// from `'`.
inline constexpr float kLoneLength = 5;
/// A lone character's band is the whole crop, unless the character would then be drawn over a
/// quarter larger than in a word.
inline constexpr float kSpreadOfCrop = 0.16;
inline constexpr float kLoneSpreadFraction = 0.8;

/// From version 2: the density of a line is the length of its strokes' edges for each column. That
/// of a usual book face is about kUsualDensity. A denser line is widened to that, so that its
/// letters get enough frames.
inline constexpr float kUsualDensity = 2.7;
inline constexpr float kMaxStretch = 1.5;
/// The sigma, in spreads, of the Gaussian that gathers the edges around a point of the centre line.
inline constexpr float kDensitySigma = 1.5;

// The centre line is refined by rounds of mean shift towards the stroke edges near it.
inline constexpr int kBendRounds = 2;
inline constexpr float kBendWindow = 1.5;  ///< In spreads.
inline constexpr float kBendGain = 1.3;
/// Where part of the line has less than this fraction of the mean edge weight, the centre line
/// hardly bends.
inline constexpr float kBendDamping = 0.2;

/// The line starts and ends where there is this much ink, within this many spreads of its centre.
inline constexpr float kEndInk = 0.3;
inline constexpr float kEndReach = 2.5;

/// Row u of the result, from -1 to 1, lies kLinear u + kCubic u^3 spreads from the centre. The
/// cubic term takes in long strokes and stacked marks without shrinking the letters' bodies.
inline constexpr float kLinear = 2.6;
inline constexpr float kCubic = 0.7;

/// Keeps a blank image from dividing by zero.
inline constexpr float kTiny = 1e-6;
inline constexpr float kTinyWeight = 1e-3;

}  // namespace crnn::data::normalization
