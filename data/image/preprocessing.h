#pragma once

namespace crnn {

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

/// How an image becomes a network's input. It is part of the model. Values are x / 127.5 - 1.
struct Preprocessing {
  int height = 32;
  int channels = 1;  ///< 1 is grey, 3 is RGB.
  ResizeFilter filter = ResizeFilter::area;
  int max_width = 0;  ///< Wider lines are squeezed to this. 0 is no limit.
  Padding padding = Padding::margin;
  double contrast = 0;  ///< EasyOCR's `contrast_adjust`: paler lines are stretched. 0 is off.

  bool operator==(const Preprocessing&) const = default;
};

}  // namespace crnn
