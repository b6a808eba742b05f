#pragma once

// The numbers of line normalisation. Saved models depend on them, so a change needs a new
// kNormalizationVersion. The ONNX export reads them here, and model/easyocr/network.py repeats
// them.

namespace crnn::data::normalization {

// The line is measured on a thumbnail, in upright cells.
inline constexpr int kRows = 48;
inline constexpr int kCellWidth = 24;
/// Of the Gaussian that smooths the ink level and the centre line, in cells.
inline constexpr float kSigmaAlong = 3;

/// How far the tone of the top and bottom rows counts towards the polarity, beside the skewness.
inline constexpr float kBorderWeight = 0.5;
/// The paper is a closing, over kClosingBlocks, of the brightest pixel of each square block.
inline constexpr int kBlockSize = 4;
inline constexpr int kClosingBlocks = 5;
/// From version 2: that closing takes a very heavy stroke for paper. A wider one replaces it as
/// the ratio of their tones falls below kHeavyFrom, and wholly kHeavyRange further down.
inline constexpr int kWideClosingBlocks = 9;
inline constexpr float kHeavyFrom = 0.6;
inline constexpr float kHeavyRange = 0.2;
/// Added to the paper's tone before dividing by it, against black.
inline constexpr float kPaperOffset = 8;
/// The ink level is at least this, and this share of the whole line's, so that grain stays pale.
inline constexpr float kMinLevel = 0.04;
inline constexpr float kMinLevelShare = 0.6;
/// The level is a weighted mean, and the strokes' cores are this much darker.
inline constexpr float kCoreGain = 1.1;

/// Ink rises from none to solid over this range before its edges are counted.
inline constexpr float kSolidFrom = 0.25;
inline constexpr float kSolidRange = 0.35;

// A tilt and then a bow are each chosen from so many steps, between their limits either way.
inline constexpr int kCandidates = 21;
inline constexpr float kMaxSlope = 0.09;  ///< About 5 degrees.
inline constexpr float kMaxRise = 0.9;    ///< From end to end, in heights.
inline constexpr float kMaxBowOfWidth = 0.04;
inline constexpr float kMaxBow = 0.5;  ///< From the middle to the ends, in heights.
/// The limit must give a profile this much sharper than a level line does.
inline constexpr float kLimitPenalty = 0.03;

// Of the Gaussians that smooth a profile, in rows.
inline constexpr float kSearchSigma = 1;
inline constexpr float kValleySigma = 2;
inline constexpr float kPeakSigma = 3;
/// A peak this many rows from the middle would count for nothing.
inline constexpr float kPeakReach = 30;
/// Past a valley, the profile may rise by a tenth before it counts as another line's.
inline constexpr float kValleyTolerance = 0.9;

/// The spread is the distance between two quantiles, in a normal distribution's deviations.
inline constexpr float kQuantile = 0.2;
inline constexpr float kDeviationsBetweenQuantiles = 1.68;
// Its limits, in heights. Ink much shorter than the height, such as a colon, is hardly enlarged.
inline constexpr float kMinSpread = 0.05;
inline constexpr float kMinSpreadOfShortInk = 0.18;
inline constexpr float kMaxSpread = 0.3;

/// From version 2: ink that is shorter than this many spreads may be a lone character, and one
/// spread shorter it is taken for one. Only its crop tells `o` from `O`, and `,` from `'`.
inline constexpr float kLoneLength = 5;
/// Its band is the whole crop, unless it would then be drawn over a quarter larger than in a word.
inline constexpr float kSpreadOfCrop = 0.16;
inline constexpr float kLoneSpreadShare = 0.8;

// The centre line moves towards the edges near it, several times over.
inline constexpr int kBendRounds = 2;
inline constexpr float kBendWindow = 1.5;  ///< In spreads.
inline constexpr float kBendGain = 1.3;
/// Where a stretch has less than this share of the mean weight, the line stays about straight.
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
