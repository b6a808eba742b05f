#include "data/image/codecs/tiff_file.h"

#include <memory>

#include "data/image/codecs/codecs.h"

namespace crnn::data {

TiffFile::TiffFile(std::string_view bytes) : bytes_(bytes) {
  static constexpr auto kOf = [](thandle_t handle) { return static_cast<TiffFile*>(handle); };
  const auto size = [](thandle_t handle) -> toff_t { return kOf(handle)->bytes_.size(); };
  const auto read = [](thandle_t handle, void* buffer, tmsize_t wanted) -> tmsize_t {
    TiffFile& file = *kOf(handle);
    if (file.position_ > file.bytes_.size()) return 0;
    const std::size_t count = file.bytes_.copy(static_cast<char*>(buffer), wanted, file.position_);
    file.position_ += count;
    return static_cast<tmsize_t>(count);
  };
  const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
    TiffFile& file = *kOf(handle);
    if (whence != SEEK_CUR) file.position_ = whence == SEEK_END ? file.bytes_.size() : 0;
    return file.position_ += offset;
  };
  // The bytes are presented as a mapped file, since libtiff refuses small tiles that it has to
  // read.
  const auto map = [](thandle_t handle, void** base, toff_t* length) {
    *base = const_cast<char*>(kOf(handle)->bytes_.data());
    *length = kOf(handle)->bytes_.size();
    return 1;
  };
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  const auto note = [](TIFF*, void* file, const char*, const char* format, va_list) {
    const std::string_view message = format;
    if (message.starts_with("Premature EOF") || message.starts_with("Bad code word"))
      kOf(file)->has_bad_fax_data_ = true;
    return 1;
  };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note, this);
  tiff_ = TIFFClientOpenExt(
      "image", "r", this, read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, seek,
      [](thandle_t) { return 0; }, size, map, [](thandle_t, void*, toff_t) {}, options.get());
  if (tiff_ == nullptr) refuse_damaged_image();
}

}  // namespace crnn::data
