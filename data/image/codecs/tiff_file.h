#pragma once

#include <cstdint>
#include <string_view>

#include <tiffio.h>

namespace crnn::data {

/// A TIFF file in memory, opened with libtiff's errors and warnings silenced.
class TiffFile {
 public:
  /// Throws InputError.
  explicit TiffFile(std::string_view bytes);
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() { TIFFClose(tiff_); }

  TIFF* get() const { return tiff_; }
  /// Whether fax data has ended early or held a false code. libtiff then makes up the missing rows.
  bool has_bad_fax_data() const { return has_bad_fax_data_; }

  /// Reads a tag that holds one number, or returns `usual`. `Number` must be the type that libtiff
  /// uses for the tag.
  template <typename Number = std::uint16_t>
  Number tag(std::uint32_t name, Number usual = 0) const {
    TIFFGetFieldDefaulted(tiff_, name, &usual);
    return usual;
  }

 private:
  std::string_view bytes_;
  std::uint64_t position_ = 0;
  bool has_bad_fax_data_ = false;
  TIFF* tiff_ = nullptr;
};

}  // namespace crnn::data
