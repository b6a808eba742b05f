#pragma once

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "data/image/raster.h"

namespace crnn::data {

/// Whether the name has an image's extension, in upper or lower case.
bool is_image_name(std::string_view name);
inline bool is_image_name(const std::same_as<std::filesystem::path> auto& path) {
  return is_image_name(std::string_view(path.native()));
}

enum class ImageFormat : std::uint8_t { jpeg, png, tiff, gif, bmp, webp, jpeg2000, netpbm };

/// What an image file's header states. It is checked before a decoder is given the file.
struct ImageHeader {
  std::uint64_t width = 0;
  std::uint64_t height = 0;
  bool complete = true;  ///< False if the end marker is missing.
  ImageFormat format = {};
  int orientation = 1;  ///< From 1 (upright) to 8, as EXIF numbers them.
  // These two are read here because libtiff substitutes defaults where a file lacks the tags.
  std::optional<int> white = {};
  bool tiff_names_extra_samples = false;
  int jpeg_components = 0;
  /// Whether it has 8 bits and is baseline or progressive Huffman, which every decoder reads.
  bool is_common_jpeg = false;
  std::uint64_t tiff_directory = 0;  ///< Of the first image that is no thumbnail or mask.
  bool has_more_pages = false;
  Resolution resolution = {};  ///< Before `orientation` turns the picture.

  Size size() const { return {static_cast<int>(width), static_cast<int>(height)}; }
};

/// Returns nothing unless the bytes start like a PNG, JPEG, TIFF, BMP, GIF, WebP, JPEG 2000 or
/// Netpbm file.
std::optional<ImageHeader> read_image_header(std::string_view bytes);

}  // namespace crnn::data
