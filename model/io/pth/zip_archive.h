#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/io/pth/budget.h"

// The subset of the zip format that PyTorch uses. libzip and minizip-ng would load OpenSSL, which
// alone takes nearly half of libcrnn's size budget.

namespace crnn::model::pth {

/// Reads a zip archive in memory. The bytes must outlive the reader. A damaged archive throws
/// InputError.
class ZipReader {
 public:
  explicit ZipReader(std::string_view bytes);

  /// The first entry's name, or an empty string if there are no entries.
  std::string first_name() const { return std::string(first_name_); }
  bool contains(const std::string& name) const { return entries_.contains(name); }
  std::string read(const std::string& name, Budget& budget) const;

 private:
  struct Entry {
    std::uint64_t method;
    std::uint64_t checksum;
    std::uint64_t size;
    std::uint64_t packed_size;
    std::uint64_t offset;  ///< The position of the entry's local header.
  };

  std::string_view bytes_;
  std::string_view first_name_;
  std::map<std::string_view, Entry> entries_;
};

struct ZipRecord {
  std::string name;
  std::string_view bytes;
};

/// Writes an uncompressed archive with a fixed timestamp, so that equal records give equal bytes.
std::string encode_zip(const std::vector<ZipRecord>& records);

}  // namespace crnn::model::pth
