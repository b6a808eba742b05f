#pragma once

#include "data/text/names.h"

namespace crnn::data {

enum class ResizeFilter {
  area,      ///< Averages when shrinking. Width rounded to nearest.
  bicubic,   ///< Pillow's, as in EasyOCR's trainer. Width rounded up.
  bilinear,  ///< OpenCV's, as in `easyocr.Reader`. Width rounded down.
};

/// What is added on the right, by repeating the last column, and counts as part of the line.
enum class Padding {
  margin,           ///< A quarter of the height.
  height_multiple,  ///< Up to a multiple of the height, as in `easyocr.Reader`.
  max_width,        ///< Up to `max_width`, as in EasyOCR's trainer with `PAD`.
  stretch,          ///< Nothing: the line is scaled to `max_width` whatever its shape.
};

constexpr auto enum_names(ResizeFilter) {
  return names("area", "bicubic", "bilinear");
}
constexpr auto enum_names(Padding) {
  return names("margin", "height_multiple", "max_width", "stretch");
}

inline constexpr int kMaxHeight = 1024;
/// Every backbone gives a frame at this width, so narrower lines are padded to it.
inline constexpr int kMinWidth = 8;
/// The limit on a line's width once it is scaled to the model's height.
inline constexpr int kMaxWidth = 100'000;
/// The current version of `normalize_line`. A model keeps the version that it was trained with.
inline constexpr int kNormalizationVersion = 2;

/// How an image becomes a network's input. It is part of the model. Values are x / 127.5 - 1.
struct Preprocessing {
  int height = 32;
  int channels = 1;  ///< 1 is grey, 3 is RGB.
  ResizeFilter filter = ResizeFilter::area;
  int max_width = 0;  ///< Wider lines are squeezed to this. 0 is no limit.
  Padding padding = Padding::margin;
  double contrast = 0;     ///< EasyOCR's `contrast_adjust`: paler lines are stretched. 0 is off.
  bool normalize = false;  ///< Whether `normalize_line` comes before all the rest.
  int normalization_version = kNormalizationVersion;

  bool has_fixed_width() const {
    return padding == Padding::max_width || padding == Padding::stretch;
  }
  bool operator==(const Preprocessing&) const = default;
};

/// What `easyocr.Reader` does.
inline Preprocessing reader_preprocessing(int height, int channels) {
  return {height, channels, ResizeFilter::bilinear, 0, Padding::height_multiple};
}

}  // namespace crnn::data
