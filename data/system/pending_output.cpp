#include "data/system/pending_output.h"

#include <algorithm>
#include <vector>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "data/system/file.h"
#include "data/system/input_error.h"

namespace crnn::data {

namespace fs = std::filesystem;
namespace {

std::string cannot_write(const fs::path& path) {
  return fmt::format("{}: cannot be written: {}", path.string(),
                     std::generic_category().message(errno));
}

/// Renaming onto a link would replace the link, and not what it points to.
fs::path target_of(const fs::path& path) {
  std::error_code error;
  fs::path target = path;
  for (int links = 0; links < 40 && fs::is_symlink(target, error); ++links) {
    target = target.parent_path() / fs::read_symlink(target, error);
  }
  return target;
}

fs::path private_name_of(const fs::path& path) {
  return fs::path(path).replace_filename("." + path.filename().string() + ".part");
}

/// Creates or takes over the private file or folder of `path`, and returns its locked descriptor.
/// On a file system without locks, nobody is kept out.
int lock(const fs::path& private_path, const fs::path& path, bool is_folder) {
  while (true) {
    if (is_folder) mkdir(private_path.c_str(), 0777);
    const int flags =
        (is_folder ? O_RDONLY | O_DIRECTORY : O_WRONLY | O_CREAT) | O_NOFOLLOW | O_CLOEXEC;
    const int descriptor = open(private_path.c_str(), flags, 0666);
    if (descriptor < 0)
      throw InputError(cannot_write(path), "choose a folder that exists, and where you may write");
    if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      close(descriptor);
      throw InputError(path.string() + ": another process is writing this",
                       "wait for it to end, or choose another name");
    }
    // The last holder may have renamed it between the opening and the locking.
    struct stat held{};
    struct stat named{};
    if (fstat(descriptor, &held) == 0 && lstat(private_path.c_str(), &named) == 0 &&
        held.st_ino == named.st_ino)
      return descriptor;
    close(descriptor);
  }
}

/// Such a folder cannot be replaced by renaming, or is the one that the user's shell is in.
bool must_stay(const fs::path& folder) {
  struct stat own{};
  struct stat parent{};
  if (stat(folder.c_str(), &own) != 0 || stat(folder.parent_path().c_str(), &parent) != 0)
    return false;
  std::error_code error;
  return own.st_dev != parent.st_dev || access(folder.parent_path().c_str(), W_OK) != 0 ||
         fs::equivalent(folder, ".", error);
}

}  // namespace

PendingFile::PendingFile(const fs::path& path)
    : path_(target_of(path)),
      private_path_(private_name_of(path_)),
      lock_(lock(private_path_, path, /*is_folder=*/false)),
      out_(private_path_) {
  if (struct stat earlier{}; stat(path_.c_str(), &earlier) == 0)
    fchmod(lock_, (earlier.st_mode & 0777) | S_IWUSR);
}

PendingFile::~PendingFile() {
  if (!committed_) unlink(private_path_.c_str());
  close(lock_);
}

void PendingFile::flush() {
  if (!out_.flush()) fail();
}

void PendingFile::commit(bool sync) {
  flush();
  if ((sync && fsync(lock_) != 0) || rename(private_path_.c_str(), path_.c_str()) != 0) fail();
  committed_ = true;
}

void PendingFile::fail() const {
  throw std::runtime_error(
      cannot_write(path_) +
      "\n  any earlier file of that name is intact; check the folder's free space and permissions");
}

PendingFolder::PendingFolder(const fs::path& path) {
  std::error_code error;
  path_ = fs::weakly_canonical(fs::absolute(path) / "", error);
  if (!path_.has_filename()) path_ = path_.parent_path();
  private_path_ = must_stay(path_) ? path_ / ".part" : private_name_of(path_);
  const auto is_taken = [&] {
    if (!fs::is_directory(path_, error)) return fs::exists(path_, error);
    return std::ranges::any_of(fs::directory_iterator(path_, error),
                               [&](const fs::path& entry) { return entry != private_path_; });
  };
  const auto refusal = [&] {
    return InputError(path.string() + ": this is not an empty folder", "give --out a new one");
  };
  if (is_taken()) throw refusal();
  create_folder(path_.parent_path());
  lock_ = lock(private_path_, path, /*is_folder=*/true);
  for (const fs::path& left : fs::directory_iterator(private_path_, error))
    fs::remove_all(left, error);
  if (!is_taken()) return;
  // Another writer has finished it meanwhile.
  fs::remove(private_path_, error);
  close(lock_);
  throw refusal();
}

PendingFolder::~PendingFolder() {
  if (std::error_code error; !committed_) fs::remove_all(private_path_, error);
  close(lock_);
}

void PendingFolder::write(const fs::path& name, std::string_view bytes) const {
  if (std::error_code error; name.has_parent_path())
    fs::create_directories(private_path_ / name.parent_path(), error);
  const int file = openat(lock_, name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  errno =
      file < 0 ? errno : ENOSPC;  // A short write sets no errno, and means that the disk is full.
  const bool written = file >= 0 && ::write(file, bytes.data(), bytes.size()) == std::ssize(bytes);
  if (file < 0 || close(file) != 0 || !written)
    throw std::runtime_error(cannot_write(path_ / name));
}

void PendingFolder::commit() {
  if (syncfs(lock_) != 0) throw std::runtime_error(cannot_write(path_));
  if (private_path_.parent_path() == path_) {
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(private_path_), {}))
      fs::rename(entry, path_ / entry.filename());
    return;
  }
  if (struct stat earlier{}; stat(path_.c_str(), &earlier) == 0)
    fchmod(lock_, earlier.st_mode & 07777);
  if (rename(private_path_.c_str(), path_.c_str()) != 0)
    throw std::runtime_error(cannot_write(path_));
  committed_ = true;
}

}  // namespace crnn::data
