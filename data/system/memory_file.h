#pragma once

#include <string>
#include <string_view>

namespace crnn::data {

/// Bytes that can be opened by a path, for libraries that only take files. Nothing is on a disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view bytes);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

}  // namespace crnn::data
