#include "data/page/formats/tiff.h"

#include <filesystem>
#include <span>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "data/image/codecs/tiff_file.h"
#include "data/system/input_error.h"

namespace crnn::data {
namespace {

/// A copy-on-write memory mapping of a file. Changes to the bytes are not written back.
class PrivateMapping {
 public:
  explicit PrivateMapping(const std::string& file) {
    const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
    const off_t size = lseek(descriptor, 0, SEEK_END);
    void* start = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    const int error = errno;
    close(descriptor);
    if (start == MAP_FAILED) {
      throw InputError(file + ": cannot be read: " + std::generic_category().message(error));
    }
    bytes_ = {static_cast<char*>(start), static_cast<std::size_t>(size)};
  }
  PrivateMapping(const PrivateMapping&) = delete;
  PrivateMapping& operator=(const PrivateMapping&) = delete;
  ~PrivateMapping() { munmap(bytes_.data(), bytes_.size()); }

  std::span<char> bytes() const { return bytes_; }
  std::string_view view() const { return {bytes_.data(), bytes_.size()}; }

 private:
  std::span<char> bytes_;
};

}  // namespace

std::vector<std::uint64_t> find_tiff_pages(const std::string& file, std::size_t most) {
  const PrivateMapping mapping(file);
  try {
    const TiffFile tiff(mapping.view());
    std::vector<std::uint64_t> pages = {
        read_image_header(mapping.view()).value_or(ImageHeader()).tiff_directory};
    TIFFSetSubDirectory(tiff.get(), pages.front());
    while (pages.size() <= most && TIFFLastDirectory(tiff.get()) == 0) {
      if (TIFFReadDirectory(tiff.get()) == 0) {
        throw InputError("it is damaged or cut short after page " + std::to_string(pages.size()));
      }
      const auto kind = tiff.tag<std::uint32_t>(TIFFTAG_SUBFILETYPE);
      if ((kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0) {
        pages.push_back(TIFFCurrentDirOffset(tiff.get()));
      }
    }
    return pages;
  } catch (const InputError& error) {
    throw InputError(file + ": " + error.what());
  }
}

Scan decode_tiff_page(const std::string& file, std::uint64_t directory, int channels) {
  const PrivateMapping mapping(file);
  // The header is made to point at this page as the first. A BigTIFF's offsets are twice as long.
  const std::size_t length = mapping.view().substr(0, 4).find('+') == std::string::npos ? 4 : 8;
  const bool big_endian = mapping.view().starts_with("MM");
  for (std::size_t i = 0; i < length && 2 * length <= mapping.bytes().size(); ++i) {
    mapping.bytes()[big_endian ? 2 * length - 1 - i : length + i] =
        static_cast<char>(directory >> 8 * i);
  }
  return decode_scan(mapping.view(), channels, file);
}

}  // namespace crnn::data
