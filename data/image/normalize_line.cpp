#include "data/image/normalize_line.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "data/image/line_band.h"
#include "data/image/line_ink.h"
#include "data/image/normalization_constants.h"

namespace crnn::data {
namespace {

using namespace normalization;

/// Each row of the result is the mean of this many samples.
constexpr int kSamplesPerRow = 2;

cv::Mat1f resized(const cv::Mat& channel, cv::Size size, int filter, bool invert) {
  cv::Mat bytes;
  cv::resize(channel, bytes, size, 0, 0, filter);
  cv::Mat1f values;
  bytes.convertTo(values, CV_32F, invert ? -1 : 1, invert ? 255 : 0);
  return values;
}

/// The band's rows of `ink`, whose columns are already the result's, as tones.
cv::Mat1b cut_band(const cv::Mat1f& ink, const LineBand& band, int height, cv::Range columns) {
  cv::Mat1f center;
  cv::resize(band.center, center, {ink.cols, 1});
  // With a row of paper above and two below, every sample has two rows to lie between.
  cv::Mat1f framed;
  cv::copyMakeBorder(ink, framed, 1, 2, 0, 0, cv::BORDER_CONSTANT, 0);
  const auto rows = static_cast<float>(ink.rows);
  const int first = std::max(columns.start, 0);
  const int end = std::min(columns.end, ink.cols);
  cv::Mat1f sums(height, columns.size(), 0.0F);
  for (int sample = 0; sample < kSamplesPerRow * height; ++sample) {
    const float u = static_cast<float>(2 * sample + 1) / (kSamplesPerRow * height) - 1;
    const float offset = band.spread * (kLinear * u + kCubic * u * u * u);
    float* sum = sums[sample / kSamplesPerRow];
    for (int x = first; x < end; ++x) {
      const float y = std::min(std::max((center(0, x) + offset) * rows + 0.5F, 0.0F), rows + 1);
      const auto above = static_cast<int>(y);
      const float part = y - static_cast<float>(above);
      sum[x - columns.start] += framed(above, x) * (1 - part) + framed(above + 1, x) * part;
    }
  }
  cv::Mat1b tones;
  sums.convertTo(tones, CV_8U, -255.0 / kSamplesPerRow, 255);
  return tones;
}

}  // namespace

ScaledImage normalize_line(const cv::Mat& image, int height, bool average) {
  cv::Mat grey = image;
  if (image.channels() == 3) cv::cvtColor(image, grey, cv::COLOR_RGB2GRAY);
  const double aspect = static_cast<double>(image.cols) / image.rows;
  const int cells = std::max<int>(1, std::lround(aspect * kRows / kCellWidth));
  const cv::Size thumbnail_size(cells * kCellWidth, kRows);

  cv::Mat1f thumbnail = resized(grey, thumbnail_size, cv::INTER_LINEAR, false);
  const bool invert = is_light_on_dark(thumbnail);
  if (invert) thumbnail = 255 - thumbnail;
  cv::Mat1f paper = find_paper(thumbnail);
  cv::Mat1f ink = darkness_of(thumbnail, paper);
  const InkLevels levels = find_ink_levels(ink);
  stretch_to_ink(ink, levels);
  const LineBand band = find_band(ink);

  const int margin = height / 4;
  const double rows = height / (2.0 * kLinear * band.spread);  // The image's, in the result's.
  const cv::Size size(std::clamp<int>(std::lround(rows * aspect), 1, kMaxWidth - 2 * margin),
                      std::clamp<int>(std::lround(kSamplesPerRow * rows), 1, image.rows));
  const int filter = average && size.width < image.cols ? cv::INTER_AREA : cv::INTER_LINEAR;
  const auto width = static_cast<float>(size.width);
  const cv::Range columns(cvFloor(band.left * width) - margin, cvCeil(band.right * width) + margin);

  std::vector<cv::Mat> channels;
  cv::split(image, channels);
  for (cv::Mat& channel : channels) {
    if (channels.size() > 1) {
      paper = find_paper(resized(channel, thumbnail_size, cv::INTER_LINEAR, invert));
    }
    ink = darkness_of(resized(channel, size, filter, invert), paper);
    stretch_to_ink(ink, levels);
    channel = cut_band(ink, band, height, columns);
  }
  ScaledImage line;
  cv::merge(channels, line.pixels);
  line.left = static_cast<float>(columns.start) / width;
  line.right = static_cast<float>(columns.end) / width;
  return line;
}

}  // namespace crnn::data
