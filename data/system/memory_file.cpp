#include "data/system/memory_file.h"

#include <cerrno>
#include <fstream>
#include <system_error>

#include <sys/mman.h>
#include <unistd.h>

namespace crnn::data {

MemoryFile::MemoryFile(std::string_view bytes) : descriptor_(memfd_create("crnn", MFD_CLOEXEC)) {
  if (descriptor_ >= 0 && std::ofstream(path()) << bytes << std::flush) return;
  const int error = errno;
  close(descriptor_);
  throw std::system_error(error, std::generic_category(), "a file in memory cannot be made");
}

MemoryFile::~MemoryFile() {
  close(descriptor_);
}

}  // namespace crnn::data
