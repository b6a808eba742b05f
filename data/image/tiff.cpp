#include "data/image/tiff.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <mutex>
#include <utility>

#include <opencv2/core.hpp>
#include <tiffio.h>

#include "data/base/input_error.h"

namespace crnn::data {
namespace {

/// A file in memory. It is offered as mapped, since libtiff refuses small tiles that it has to
/// read.
struct MemoryFile {
  std::string_view bytes;
  std::uint64_t position = 0;

  static MemoryFile& of(thandle_t handle) { return *static_cast<MemoryFile*>(handle); }

  TIFF* open() {
    const auto read = [](thandle_t file, void* buffer, tmsize_t size) -> tmsize_t {
      auto& [content, at] = of(file);
      const std::size_t count =
          at > content.size() ? 0 : content.copy(static_cast<char*>(buffer), size, at);
      at += count;
      return static_cast<tmsize_t>(count);
    };
    const auto seek = [](thandle_t file, toff_t offset, int whence) -> toff_t {
      auto& [content, at] = of(file);
      return at = offset + (whence == SEEK_CUR ? at : whence == SEEK_END ? content.size() : 0);
    };
    const auto map = [](thandle_t file, void** base, toff_t* size) {
      *base = const_cast<char*>(of(file).bytes.data());
      *size = of(file).bytes.size();
      return 1;
    };
    return TIFFClientOpen(
        "image", "r", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
        [](thandle_t) { return 0; }, [](thandle_t file) -> toff_t { return of(file).bytes.size(); },
        map, [](thandle_t, void*, toff_t) {});
  }
};

/// libtiff's RGBA reader undoes every compression, layout and colour model. It rounds samples to 8
/// bits, and knows alpha only in some forms, so it can also give the samples as they are stored.
class RgbaReader : public TIFFRGBAImage {
 public:
  explicit RgbaReader(TIFF* file) : TIFFRGBAImage{} {
    std::array<char, 1024> cause{};
    if (TIFFRGBAImageBegin(this, file, /*stop=*/1, cause.data()) == 0) {
      throw InputError(std::string("this form of TIFF is not supported: ") + cause.data());
    }
    req_orientation = orientation;
  }
  RgbaReader(const RgbaReader&) = delete;
  RgbaReader& operator=(const RgbaReader&) = delete;
  ~RgbaReader() { TIFFRGBAImageEnd(this); }

  /// Four planes; or none, if the file is damaged.
  std::vector<cv::Mat> rgba() {
    cv::Mat pixels(size(), CV_8UC4);
    std::vector<cv::Mat> planes;
    if (TIFFRGBAImageGet(this, pixels.ptr<std::uint32_t>(), width, height) != 0)
      cv::split(pixels, planes);
    return planes;
  }

  bool has_plain_samples() const {
    return isContig != 0 && (bitspersample == 8 || bitspersample == 16) && samplesperpixel <= 5;
  }

  /// A plane for each sample; or none, if the file is damaged.
  std::vector<cv::Mat> samples() {
    samples_.create(size(), CV_MAKETYPE(bitspersample == 8 ? CV_8U : CV_16U, samplesperpixel));
    const tileContigRoutine usual = std::exchange(put.contig, keep_samples);
    std::vector<cv::Mat> planes = rgba();
    put.contig = usual;
    if (!planes.empty()) cv::split(samples_, planes);
    return planes;
  }

 private:
  cv::Size size() const { return {static_cast<int>(width), static_cast<int>(height)}; }

  static void keep_samples(TIFFRGBAImage* reader, std::uint32_t* /*raster*/, std::uint32_t x,
                           std::uint32_t y, std::uint32_t columns, std::uint32_t rows,
                           std::int32_t unused_columns, std::int32_t /*raster_skew*/,
                           unsigned char* block) {  // NOLINT(readability-non-const-parameter)
    cv::Mat& samples = static_cast<RgbaReader*>(reader)->samples_;
    for (std::size_t row = 0; row < rows; ++row) {
      std::memcpy(samples.ptr(static_cast<int>(y + row), static_cast<int>(x)),
                  block + row * (columns + unused_columns) * samples.elemSize(),
                  columns * samples.elemSize());
    }
  }

  cv::Mat samples_;
};

/// EXTRASAMPLE_UNSPECIFIED if there is no alpha.
int kind_of_alpha(TIFF* file, const RgbaReader& reader, const ImageHeader& header) {
  std::uint16_t count = 0;
  const std::uint16_t* kinds = nullptr;
  TIFFGetFieldDefaulted(file, TIFFTAG_EXTRASAMPLES, &count, &kinds);
  if (header.tiff_names_extra_samples) return count > 0 ? kinds[0] : EXTRASAMPLE_UNSPECIFIED;
  // OpenCV has long written its alpha without saying so.
  const bool rgba = reader.photometric == PHOTOMETRIC_RGB && reader.samplesperpixel == 4;
  return rgba ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED;
}

}  // namespace

cv::Mat decode_tiff(std::string_view bytes, const ImageHeader& header) {
  static std::once_flag silenced;
  std::call_once(silenced, [] {
    TIFFSetErrorHandler(nullptr);
    TIFFSetWarningHandler(nullptr);
  });
  MemoryFile memory{bytes};
  const std::unique_ptr<TIFF, decltype(&TIFFClose)> file(memory.open(), TIFFClose);
  if (!file) return {};
  RgbaReader reader(file.get());
  if (reader.width != header.width || reader.height != header.height) return {};
  const bool inverted = reader.photometric == PHOTOMETRIC_MINISWHITE;
  const bool grey = inverted || reader.photometric == PHOTOMETRIC_MINISBLACK;
  const bool rgb = reader.photometric == PHOTOMETRIC_RGB;
  const int stored_colours = reader.photometric == PHOTOMETRIC_SEPARATED         ? 4
                             : grey || reader.photometric == PHOTOMETRIC_PALETTE ? 1
                                                                                 : 3;
  const int alpha =
      reader.samplesperpixel > stored_colours ? kind_of_alpha(file.get(), reader, header) : 0;
  const bool deep = reader.bitspersample == 16 && (grey || rgb);
  const bool by_samples = reader.has_plain_samples() && (deep || (alpha != 0 && (grey || rgb)));

  std::vector<cv::Mat> planes = by_samples ? reader.samples() : reader.rgba();
  if (planes.size() < (grey ? 1 : 3)) return {};
  cv::Mat opacity;
  bool premultiplied = alpha == EXTRASAMPLE_ASSOCALPHA;
  if (alpha != 0 && reader.has_plain_samples()) {
    const std::vector<cv::Mat> samples = by_samples ? planes : reader.samples();
    if (samples.empty()) return {};
    samples[stored_colours].convertTo(opacity, planes[0].depth(),
                                      samples[0].depth() == planes[0].depth() ? 1 : 1.0 / 257);
  } else if (alpha != 0) {
    opacity = planes[3];
    premultiplied = true;
  }
  planes.resize(grey ? 1 : 3);
  std::ranges::reverse(planes);
  const double white = planes[0].depth() == CV_8U ? 255 : header.max_value.value_or(UINT16_MAX);
  for (cv::Mat& plane : planes) {
    if (premultiplied) cv::divide(plane, opacity, plane, white);
    // libtiff inverts only what it gives from one plane.
    if (inverted && (by_samples || reader.isContig == 0)) plane = white - plane;
  }
  if (!opacity.empty()) planes.push_back(opacity);
  cv::Mat image;
  cv::merge(planes, image);
  return image;
}

}  // namespace crnn::data
