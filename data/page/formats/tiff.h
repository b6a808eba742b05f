#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/image/codecs/decode.h"

namespace crnn::data {

/// Returns the offset of each page's directory, skipping thumbnails and masks. It stops after
/// `most` + 1 pages. Throws InputError.
std::vector<std::uint64_t> find_tiff_pages(const std::string& file, std::size_t most);

/// Like `decode_scan`, for the page at the offset `directory`. It reads no other page's bytes.
Scan decode_tiff_page(const std::string& file, std::uint64_t directory, int channels);

}  // namespace crnn::data
