#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "data/image/codecs/decode.h"

namespace crnn::data {

/// Where each page's directory starts, without thumbnails and masks. It stops after `most` + 1.
/// Throws InputError.
std::vector<std::uint64_t> find_tiff_pages(const std::string& file, std::size_t most);

/// As decode_scan, for one of those. It reads no other page's bytes.
Scan decode_tiff_page(const std::string& file, std::uint64_t directory, int channels);

}  // namespace crnn::data
