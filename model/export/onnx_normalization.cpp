#include "model/export/onnx_normalization.h"

#include "data/image/line/normalization_constants.h"
#include "data/image/line/series.h"

// Each function mirrors the function of the same name in data/image/line/, where the method is
// explained. Every value is [batch, channels, rows, columns], with size 1 on any axis that it does
// not use.

namespace crnn::model {
namespace {

using namespace data::normalization;
using Value = OnnxValue;

constexpr int kDown = 2;
constexpr int kAlong = 3;

Value transposed(const Value& x) {
  return x.apply("Transpose", {}, {{"perm", Shape{0, 1, 3, 2}}});
}

Value row_centers(const Value& any, int rows = kRows) {
  return transposed(any.constant(rows).centers());
}

Value smoothed(const Value& x, int axis, float sigma) {
  const std::vector<float> taps = data::gaussian_taps(sigma);
  Shape shape = {1, 1, 1, 1};
  shape[axis] = std::ssize(taps);
  const Shape pads = {shape[2] / 2, shape[3] / 2, shape[2] / 2, shape[3] / 2};
  return x.apply("Conv", {x.constant({shape, taps})}, {{"pads", pads}});
}

Value bell(const Value& sigmas) {
  return (sigmas.square() * -0.5).apply("Exp");
}

Value pooled(const Value& x, const char* op, const Shape& block) {
  return x.apply(op, {}, {{"kernel_shape", block}, {"strides", block}});
}

Value sum_cells(const Value& x, int rows = kRows) {
  return pooled(x, "AveragePool", {rows, kCellWidth}) * (rows * kCellWidth);
}

/// Samples `image` at points given as fractions of its width and height. Outside the image the
/// value is 0, or that of the nearest edge, as `beyond` says.
Value sampled(const Value& image, const Value& x, const Value& y, const char* beyond = "zeros") {
  const Value zeros = (x + y) * 0;
  const Value grid = (x + zeros).apply("Concat", {y + zeros}, {{"axis", 1}}) * 2 - 1;
  return image.apply("GridSample", {grid.apply("Transpose", {}, {{"perm", Shape{0, 2, 3, 1}}})},
                     {{"padding_mode", beyond}});
}

Value resized_like(const Value& x, const Value& other) {
  return x.resize(other.size(kDown), other.size(kAlong));
}

Value is_light_on_dark(const Value& thumbnail, int version) {
  const Value means = pooled(thumbnail, "AveragePool", {kRows, kCellWidth});
  const Value scales = means.constant({{4}, {1, 1, 1, kCellWidth}});
  const Value deviation = thumbnail - means.apply("Resize", {means.absent(), scales});
  const auto on_border = [&](const Value& rows) {
    return rows.apply("Gather", {means.integers({0, kRows - 1})}, {{"axis", kDown}}).mean({kDown});
  };
  const Shape all = {kDown, kAlong};
  const Value mean = deviation.mean({kAlong});
  const Value variance = deviation.square().mean(all);
  const Value skew = (deviation.square() * deviation).mean(all);
  if (version < 2) return greater(skew, kFirstBorderWeight * variance * on_border(mean));
  const Value tones = deviation - mean;
  const Value second = tones.square().mean({kAlong});
  const Value in_rows = second.mean({kDown}) / (variance + kTiny);
  const Value evidence = skew +
                         kRowSkewWeight * (1 - in_rows) * (tones.square() * tones).mean(all) -
                         kBorderWeight * in_rows.square() * variance * on_border(mean);
  return greater(evidence, kTightCropWeight * variance.apply("Sqrt") * on_border(second));
}

Value dilated(const Value& plane, int rows, int columns) {
  const Shape pads = {rows / 2, columns / 2, rows / 2, columns / 2};
  return plane.apply("MaxPool", {}, {{"kernel_shape", Shape{rows, columns}}, {"pads", pads}});
}

Value closed(const Value& plane, int rows, int columns) {
  return 0 - dilated(0 - dilated(plane, rows, columns), rows, columns);
}

Value find_paper(const Value& thumbnail, int version) {
  const Value brightest = pooled(thumbnail, "MaxPool", {kBlockSize, kBlockSize});
  Value narrow = closed(brightest, kClosingBlocks, kClosingBlocks);
  if (version < 2) return narrow;
  const Value wide = closed(brightest, kWideClosingBlocks, kWideClosingBlocks);
  const Value heavy = (kHeavyFrom - (narrow + kPaperOffset) / (wide + kPaperOffset)) / kHeavyRange;
  return narrow + heavy.clamp(0, 1) * (wide - narrow);
}

Value darkness_of(const Value& image, const Value& paper) {
  const Value light = resized_like(paper, image);
  return ((light - image) / (light + kPaperOffset)).at_least(0);
}

struct InkLevels {
  Value floor;
  Value level;
};

InkLevels find_ink_levels(const Value& darkness) {
  const Shape all = {kDown, kAlong};
  const Value paper = 1 - greater(darkness, darkness.mean(all) + kTiny);
  const Value floor = (darkness * paper).sum(all) / paper.sum(all);
  const Value above = (darkness - floor).at_least(0);
  const Value squares = sum_cells(above.square());
  const Value cubes = sum_cells(above.square() * above);
  const Value overall = cubes.sum(all) / (squares.sum(all) + kTiny);
  const Value local =
      smoothed(cubes, kAlong, kSigmaAlong) / (smoothed(squares, kAlong, kSigmaAlong) + kTiny);
  return {floor, kCoreGain * local.apply("Max", {kMinLevelFraction * overall}).at_least(kMinLevel)};
}

Value stretch_to_ink(const Value& darkness, const InkLevels& levels) {
  return ((darkness - levels.floor) / resized_like(levels.level, darkness)).clamp(0, 1);
}

Value solid_of(const Value& ink) {
  return ((ink - kSolidFrom) / kSolidRange).clamp(0, 1);
}

Value edges_of(const Value& solid) {
  const Value difference = solid.constant({{1, 1, 1, 2}, {-1, 1}});
  return solid.apply("Conv", {difference}, {{"pads", Shape{0, 1, 0, 0}}}).apply("Abs");
}

Value without_box_sides(const Value& edges, const Value& solid, const Value& struck) {
  const Value ruled = struck.reduce("ReduceMax", {kDown}).mean({kAlong});
  const Value fading = (1 - kSideWeight) * ((ruled - kRuledFrom) / kRuledRange).clamp(0, 1);
  const Value cover = dilated(solid, 1, kSideColumns).mean({kDown});
  return edges * (1 - fading * ((cover - kSideFrom) / kSideRange).clamp(0, 1));
}

Value fade_dots(const Value& profiles) {
  const Value rows = profiles.sum({kDown}).square() / (profiles.square().sum({kDown}) + kTiny);
  const Value heights = rows.at_most(kLetterRows);
  const Value relative = heights / (heights.reduce("ReduceMax", {kAlong}) + kTiny);
  return profiles * ((relative - kDotsBelow) / kDotsRange).clamp(0, 1);
}

/// Returns [batch, 1, kRows, cells].
Value find_profiles(const Value& solid, const Value& edges, int version) {
  if (version < 2) return sum_cells(edges, 1);
  const Value struck =
      ((sum_cells(solid, 1) / kCellWidth - kStruckFrom) / kStruckRange).clamp(0, 1);
  const Value profiles = sum_cells(without_box_sides(edges, solid, struck), 1);
  return fade_dots(profiles + struck * (closed(profiles, kStruckRows, 1) - profiles));
}

/// Each column's centre, as a fraction of the width.
Value column_fractions(const Value& x) {
  return x.size(kAlong).centers() / x.size(kAlong);
}

Value shifted(const Value& profiles, const Value& shifts) {
  return sampled(profiles, column_fractions(profiles), (row_centers(profiles) + shifts) / kRows);
}

Value sharpest(const Value& profiles, const Value& base, const Value& limit) {
  const auto fraction_of = [](const Value& index) { return index * (2.0 / (kCandidates - 1)) - 1; };
  // All the candidates at once, stacked as kCandidates x kRows rows.
  const Value stacked_rows = row_centers(profiles, kCandidates * kRows);
  const Value index = (stacked_rows / kRows).apply("Floor");
  const Value y = stacked_rows - index * kRows + base + fraction_of(index) * limit;
  const Value sums = sampled(profiles, column_fractions(profiles), y / kRows).sum({kAlong});
  const Value sharpness = sums.reshape({0, 1, kCandidates, kRows}).square().sum({kAlong});
  const Value fractions = fraction_of(row_centers(profiles, kCandidates) - 0.5);
  const Value scores = (sharpness + kTinyWeight) * (1 - kLimitPenalty * fractions.square());
  return base + fraction_of(scores.argmax(kDown)) * limit;
}

Value find_course(const Value& profiles) {
  const Value width = profiles.size(kAlong) * kCellWidth;
  const Value along = column_fractions(profiles) - 0.5;
  const Value tilt = (kMaxSlope * width).at_most(kMaxRise * kRows) * along;
  const Value bow =
      (kMaxBowOfWidth * width).at_most(kMaxBow * kRows) * (4 * along.square() - 1.0 / 3);
  const Value smooth = smoothed(profiles, kDown, kSearchSigma);
  const Value level = profiles.sum({kDown}) * 0;
  return sharpest(smooth, sharpest(smooth, level, tilt), bow);
}

Value without_neighbors(const Value& profile) {
  const Value y = row_centers(profile) - 0.5;
  const Value prior = 1 - ((y - (kRows - 1) / 2.0) / kPeakReach).square();
  const Value peak = (smoothed(profile, kDown, kPeakSigma) * prior).argmax(kDown);
  // For each row, the least value between it and the peak.
  const Value outside = greater((transposed(y) - peak) * (transposed(y) - y), 0) * 1e30;
  const auto running_minimum = [&](const Value& x) {
    return (transposed(x) + outside).reduce("ReduceMin", {kAlong});
  };
  const Value smooth = smoothed(profile, kDown, kValleySigma) + kTiny;
  const Value kept = running_minimum(running_minimum(smooth) / smooth / kValleyTolerance);
  return profile * kept.at_most(1).square().square() + kTinyWeight;
}

Value quantile(const Value& profile, float fraction) {
  const Value axis = profile.integers({kDown}).apply("Squeeze");
  const Value before = profile.apply("CumSum", {axis}, {{"exclusive", 1}});
  return ((fraction * profile.sum({kDown}) - before) / profile).clamp(0, 1).sum({kDown});
}

struct Body {
  Value middle;
  Value spread;
};

Body find_body(const Value& straightened) {
  const Value profile = without_neighbors(straightened.sum({kAlong}));
  const Value top = quantile(profile, kQuantile);
  const Value bottom = quantile(profile, 1 - kQuantile);
  return {(top + bottom) / 2, (bottom - top) / kDeviationsBetweenQuantiles};
}

Value bend(const Value& profiles, const Value& shifts) {
  const Value straightened = shifted(profiles, shifts);
  const Body body = find_body(straightened);
  const Value distance = row_centers(profiles) - body.middle;
  const Value window = bell(distance / (kBendWindow * body.spread));
  const Value weights = (straightened * window).sum({kDown});
  const Value moments = (straightened * window * distance).sum({kDown});
  const Value damping = kBendDamping * weights.mean({kAlong}) + kTinyWeight;
  return shifts + kBendGain * smoothed(moments, kAlong, kSigmaAlong) /
                      (smoothed(weights, kAlong, kSigmaAlong) + damping);
}

struct LineBand {
  Value center;
  Value spread;
  Value left;
  Value right;
  Value stretch;
};

/// `distance` is each pixel's from the centre line.
Value find_stretch(const Value& edges, const Value& distance, const Value& spread) {
  const Value sigma = kDensitySigma * spread;
  const Value counts = (edges * bell(distance / sigma)).sum({kDown});
  // The sigma varies, so the taps are computed, and reach far enough for the largest.
  constexpr int kRadius = static_cast<int>(3 * kDensitySigma * kMaxSpread * kRows);
  const Value offsets = edges.constant(2 * kRadius + 1).centers() - (kRadius + 0.5);
  const Value taps = bell(offsets / (sigma * kRows));
  const Value around =
      counts.apply("Conv", {taps / taps.sum({kAlong})}, {{"pads", Shape{0, kRadius, 0, kRadius}}});
  const Value density = (counts * around).sum({kAlong}) / (counts.sum({kAlong}) + kTinyWeight);
  return (density / kUsualDensity).clamp(1, kMaxStretch);
}

void frame_lone_character(LineBand& band, const Value& length) {
  const Value lone = (kLoneLength - length / band.spread).clamp(0, 1);
  band.center = band.center + lone * (0.5 - band.center);
  band.spread = band.spread +
                lone * ((kLoneSpreadFraction * band.spread).at_least(kSpreadOfCrop) - band.spread);
  band.stretch = band.stretch + lone * (1 - band.stretch);
}

LineBand find_band(const Value& ink, int version) {
  const Value solid = solid_of(ink);
  const Value edges = edges_of(solid);
  const Value profiles = find_profiles(solid, edges, version);
  Value shifts = find_course(profiles);
  for (int round = 0; round < kBendRounds; ++round) shifts = bend(profiles, shifts);
  const Body body = find_body(shifted(profiles, shifts));
  const Value center = (shifts + body.middle) / kRows;
  const Value spread = (body.spread / kRows).clamp(kMinSpread, kMaxSpread);

  const Value distance = (row_centers(ink) / kRows - resized_like(center, ink)).apply("Abs");
  const Value has_ink =
      (greater(ink, kEndInk) * greater(kEndReach * spread, distance)).reduce("ReduceMax", {kDown});
  const Value half = 0.5 / ink.size(kAlong);
  // With no ink these come out as 1 and 0, and putting them in order gives the whole width.
  const Value first =
      1 - (has_ink * (1 + half - column_fractions(ink))).reduce("ReduceMax", {kAlong});
  const Value end = (has_ink * (column_fractions(ink) + half)).reduce("ReduceMax", {kAlong});
  const Value left = first.apply("Min", {end});
  const Value right = first.apply("Max", {end});
  const Value length = (right - left) * ink.size(kAlong) / kRows;
  LineBand band{center, spread.apply("Max", {kMinSpreadOfShortInk * (1 - length)}), left, right,
                version >= 2 ? find_stretch(edges, distance, spread) : ink.constant(1)};
  if (version >= 2) frame_lone_character(band, length);
  return band;
}

/// Each pixel is the mean of 2x2 samples.
Value cut_band(const Value& ink, const LineBand& band, int height) {
  const int margin = height / 4;
  const Value aspect = band.stretch * ink.size(kAlong) / ink.size(kDown);
  const Value width = (aspect * height / (2 * kLinear * band.spread)).round().at_least(1);
  const Value start = (band.left * width).apply("Floor") - margin;
  const Value columns = (band.right * width).apply("Ceil") + margin - start;
  const Value widest = columns.reduce("ReduceMax", {0}).apply("Squeeze");
  const Value x = (start + (2 * widest).centers() / 2) / width;
  const Value u = row_centers(ink, 2 * height) / height - 1;
  const Value y = sampled(band.center, x, x * 0 + 0.5, "border") +
                  band.spread * (kLinear * u + kCubic * u.square() * u);
  return 255 * (1 - pooled(sampled(ink, x, y), "AveragePool", {2, 2}));
}

}  // namespace

OnnxValue rgb_to_grey(const OnnxValue& images) {
  return (images * images.constant({{3, 1, 1}, {0.299F, 0.587F, 0.114F}})).sum({1});
}

OnnxValue normalize_lines(const OnnxValue& images, const data::Preprocessing& preprocessing) {
  const int version = preprocessing.normalization_version;
  const auto grey = [&](const Value& x) {
    return preprocessing.channels == 3 ? rgb_to_grey(x) : x;
  };
  const Value aspect = images.size(kAlong) / images.size(kDown);
  const Value cells = (aspect * kRows / kCellWidth).round().at_least(1);
  const Value given = images.resize(images.constant(kRows), cells * kCellWidth);
  const Value invert = is_light_on_dark(grey(given), version);
  const auto dark_on_light = [&](const Value& x) { return x + invert * (255 - 2 * x); };

  const Value thumbnail = dark_on_light(given);
  const Value darkness = darkness_of(grey(thumbnail), find_paper(grey(thumbnail), version));
  const InkLevels levels = find_ink_levels(darkness);
  const LineBand band = find_band(stretch_to_ink(darkness, levels), version);
  const Value ink =
      stretch_to_ink(darkness_of(dark_on_light(images), find_paper(thumbnail, version)), levels);
  return cut_band(ink, band, preprocessing.height);
}

}  // namespace crnn::model
