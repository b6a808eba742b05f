#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "model/io/pth/budget.h"

struct zip;

namespace crnn::model::pth {

struct DiscardZip {
  void operator()(zip* archive) const;
};

/// A zip archive in memory, which must outlive it. Its faults are InputErrors.
class ZipReader {
 public:
  explicit ZipReader(std::string_view bytes);

  /// Empty if the archive is.
  std::string first_name() const;
  bool contains(const std::string& name) const;
  std::string read(const std::string& name, Budget& budget) const;

 private:
  std::unique_ptr<zip, DiscardZip> archive_;
};

struct ZipRecord {
  std::string name;
  std::string_view bytes;
};

/// Uncompressed, and with no clock time in it, so that equal records give equal bytes.
std::string encode_zip(const std::vector<ZipRecord>& records);

}  // namespace crnn::model::pth
