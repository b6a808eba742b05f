#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

namespace crnn::data {

/// Judged by the extension, in any case.
bool is_image_name(std::string_view name);
inline bool is_image_name(const std::same_as<std::filesystem::path> auto& path) {
  return is_image_name(std::string_view(path.native()));
}

/// What an image file says of itself, before a decoder is trusted with it.
struct ImageHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  bool complete = true;  ///< False if the end marker is missing.
  /// Of a grey PNG: the tone that stands for transparency, as 8 or 16 bits.
  std::optional<int> transparent_grey = {};
  /// White, if the file states another than its samples' largest value.
  std::optional<int> max_value = {};
  bool opaque = false;  ///< A fourth channel is only padding.
  bool is_tiff = false;
  bool tiff_names_extra_samples = false;
  /// Floats, and packed samples of 10 to 14 bits, which libtiff's RGBA reader lacks.
  bool tiff_needs_opencv = false;
  bool white_is_zero = false;
  /// A feature that OpenCV's decoder may refuse.
  std::string_view unusual = {};
  /// From 1 (upright) to 8, as EXIF numbers them. A JPEG's is left to its decoder.
  int orientation = 1;
};

/// Nothing unless the bytes start like a PNG, JPEG, TIFF, BMP, GIF, WebP, JPEG 2000 or Netpbm file.
std::optional<ImageHeader> read_image_header(std::string_view bytes);

}  // namespace crnn::data
