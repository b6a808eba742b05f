#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "model/io/pth/budget.h"

// As much of zip as PyTorch uses. libzip and minizip-ng load OpenSSL, which is nearly half the size
// that the reading library may have.

namespace crnn::model::pth {

/// A zip archive in memory, which must outlive it. Its faults are InputErrors.
class ZipReader {
 public:
  explicit ZipReader(std::string_view bytes);

  /// Empty if the archive is.
  std::string first_name() const { return std::string(first_name_); }
  bool contains(const std::string& name) const { return entries_.contains(name); }
  std::string read(const std::string& name, Budget& budget) const;

 private:
  struct Entry {
    std::uint64_t method;
    std::uint64_t checksum;
    std::uint64_t size;
    std::uint64_t packed_size;
    std::uint64_t offset;  ///< Of its local header.
  };

  std::string_view bytes_;
  std::string_view first_name_;
  std::map<std::string_view, Entry> entries_;
};

struct ZipRecord {
  std::string name;
  std::string_view bytes;
};

/// Uncompressed, and with no clock time in it, so that equal records give equal bytes.
std::string encode_zip(const std::vector<ZipRecord>& records);

}  // namespace crnn::model::pth
