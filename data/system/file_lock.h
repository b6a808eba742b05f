#pragma once

#include <cerrno>
#include <filesystem>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace crnn::data {

/// A lock on a file, which is created if needed. The system releases the lock when the process
/// dies, so it is never stale. On a file system without locks it has no effect.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& file)
      : descriptor_(::open(file.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666)),
        contested_(flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {}
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { close(descriptor_); }

  bool held_by_another() const { return contested_; }

 private:
  int descriptor_;
  bool contested_;
};

}  // namespace crnn::data
